//! The language and its mutants, tested in process through the crate's public interface.

mod calls;
mod evaluate;
mod explain;
mod extension;
mod generate;
mod imports_alone;
mod library;
mod limits;
mod loading;
mod mutation;
mod printing;
mod prove;
mod reduction;
mod rules;
mod rust_values;
mod search;
mod spans;
mod support;
mod twin;
