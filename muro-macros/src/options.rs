//! The options that become settings.

use std::num::NonZeroU32;

use muro_syntax::operator::Operators;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitBool, LitInt, LitStr, Result, Token, bracketed, token};

/// Reads an option's value, and gives the field of `Settings` that it sets.
type Reader = fn(ParseStream) -> Result<TokenStream>;

const OPTIONS: &[(&str, Reader)] = &[
    ("only", |value| strings(value).map(|names| quote!(only: #names))),
    ("skip", |value| strings(value).map(|names| quote!(skip_def: #names))),
    ("fuel", |value| {
        let number: LitInt = value.parse()?;
        let range = |_| Error::new(number.span(), format!("fuel is from 1 to {}", u32::MAX));
        let fuel = number.base10_parse::<NonZeroU32>().map_err(range)?.get();
        Ok(quote!(fuel: ::core::num::NonZeroU32::new(#fuel)))
    }),
    ("max_mutants_per_def", |value| {
        let cap = value.parse::<LitInt>()?.base10_parse::<usize>()?;
        Ok(quote!(max_mutants_per_def: #cap.into()))
    }),
    ("operators", |value| operators(value).map(|names| quote!(operators: #names.parse().ok()))),
    ("lists", |value| strings(value).map(|paths| quote!(lists: #paths))),
    ("strict", |value| switch(value).map(|on| quote!(strict: #on))),
    ("require_counterexample", |value| switch(value).map(|on| quote!(require_counterexample: #on))),
];

/// Reads the value of the option `key`, and gives the field of `Settings` that it sets.
pub fn setting(key: &Ident, value: ParseStream) -> Result<TokenStream> {
    let Some((_, read)) = OPTIONS.iter().find(|(name, _)| key == name) else {
        let known: Vec<_> = OPTIONS.iter().map(|(name, _)| *name).collect();
        let unknown = format!("unknown option `{key}`; expected one of: {}", known.join(", "));
        return Err(Error::new(key.span(), unknown));
    };
    read(value)
}

fn switch(input: ParseStream) -> Result<TokenStream> {
    let on = input.parse::<LitBool>()?.value;
    Ok(quote!(#on.into()))
}

fn strings(input: ParseStream) -> Result<TokenStream> {
    let names = names(input)?.into_iter().map(|(name, _)| name);
    Ok(quote!(::std::vec![#(#names.into()),*]))
}

fn operators(input: ParseStream) -> Result<String> {
    let valid = |(name, span): (String, Span)| match name.parse::<Operators>() {
        Ok(_) => Ok(name),
        Err(unknown) => Err(Error::new(span, unknown)),
    };
    Ok(names(input)?.into_iter().map(valid).collect::<Result<Vec<_>>>()?.join(","))
}

/// One name, or several in brackets.
fn names(input: ParseStream) -> Result<Vec<(String, Span)>> {
    if !input.peek(token::Bracket) {
        return Ok(vec![name(input)?]);
    }
    let list;
    let brackets = bracketed!(list in input);
    if list.is_empty() {
        return Err(Error::new(brackets.span.join(), "expected at least one name"));
    }
    Ok(list.parse_terminated(name, Token![,])?.into_iter().collect())
}

/// A string, or words joined by `-` as Muro's names often are.
fn name(input: ParseStream) -> Result<(String, Span)> {
    let span = input.span();
    if let Some(text) = input.parse::<Option<LitStr>>()? {
        return Ok((text.value(), span));
    }
    let word = || {
        let word = input.call(Ident::parse_any).map(|word| word.unraw().to_string());
        word.map_err(|fault| {
            Error::new(fault.span(), "expected a name; write an unusual one as a string")
        })
    };
    let mut name = word()?;
    while input.parse::<Option<Token![-]>>()?.is_some() {
        name = format!("{name}-{}", word()?);
    }
    Ok((name, span))
}
