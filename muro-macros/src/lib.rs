//! The `muro_book!` macro.
