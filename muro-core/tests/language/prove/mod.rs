//! The prover. Each proof is checked once more, as text at the end of its book.

mod laws;
mod sameness;

const SHOP: &str = include_str!("shop.muro");
