//! Tells the crate whether it is optimised. Forced inlining in an unoptimised build would give the
//! evaluator stack frames of many kilobytes, and `debug_assertions` does not tell the two apart.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
