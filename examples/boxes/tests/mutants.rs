use muro_harness::muro_book;

fn main() -> std::process::ExitCode {
    muro_harness::run([muro_book!("specs/boxes.muro")])
}
