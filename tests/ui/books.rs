use muro_harness::muro_book;

fn main() {
    muro_book!("specs/missing.muro");
    muro_book!(name = "broken", source = "-- A comment.\ndef n : run Nat := (0 ]");
    muro_book!(name = "lonely", source = r#"import "missing.muro""#);
}
