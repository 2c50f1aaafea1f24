//! The procedural part of `muro_book!`. Use the macro through `muro-harness`.

mod input;
mod options;

use std::env;
use std::path::Path;

use muro_syntax::Arena;
use muro_syntax::book::{self, Disk, Embedding, Overlay, Sources};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::input::{Input, Text};

/// Takes the path of `muro-harness`, a comma, and the arguments of `muro_book!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed_book(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(Input { harness, text, settings }: Input) -> syn::Result<TokenStream> {
    let folder = env::var("CARGO_MANIFEST_DIR").map_err(|cause| {
        syn::Error::new(Span::call_site(), format!("CARGO_MANIFEST_DIR: {cause}"))
    })?;
    let disk = Disk::new(&folder);
    let (Embedding { files, links }, in_place) = match &text {
        Text::File(path) => (load(&disk, &path.value(), &folder, path.span())?, None),
        Text::InPlace { name, source } => {
            let (path, bytes) = (format!("{}.muro", name.value()), source.value());
            let overlay = Overlay::new(&disk, &path, bytes.as_bytes());
            (load(&overlay, &path, &folder, source.span())?, Some(source))
        }
    };

    let files = files.iter().enumerate().map(|(position, (relative, on_disk))| match in_place {
        Some(source) if position == 0 => quote!((#relative, #source.as_bytes())),
        // Including the file, rather than its text, is what makes an edit rebuild the test.
        _ => {
            let on_disk = on_disk.to_string_lossy();
            quote!((#relative, ::core::include_bytes!(#on_disk)))
        }
    });
    let links = links.iter().map(|link| quote!([#(#link),*]));
    let in_place = in_place.is_some();
    Ok(quote! {
        #harness::Book::embedded(
            ::core::env!("CARGO_MANIFEST_DIR"),
            const { &[#(#files),*] },
            &[#(#links),*],
            #in_place,
            #harness::MacroOptions { #(#settings,)* ..::core::default::Default::default() },
        )
    })
}

/// Loads the book, to learn which files it needs. An error is put at `span`.
fn load(sources: &dyn Sources, path: &str, folder: &str, span: Span) -> syn::Result<Embedding> {
    let arena = Arena::new();
    let book = book::load(&arena, sources, path).map_err(|fault| syn::Error::new(span, fault))?;
    Ok(Embedding::new(&book, Path::new(folder)))
}
