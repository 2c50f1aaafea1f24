fn main() {
    muro_build::embed("specs/**/*.muro");
}
