fn main() -> std::process::ExitCode {
    muro_harness::run(muro_harness::include_books!())
}
