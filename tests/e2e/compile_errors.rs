//! What the compiler says of a bad `muro_book!`. `TRYBUILD=overwrite` refreshes the files.

#[test]
fn bad_books_and_options_do_not_compile() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
