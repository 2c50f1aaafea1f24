//! The arguments of `muro_book!`.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};

use crate::options;

const USAGE: &str = "expected the path of a book, as in `muro_book!(\"specs/half.muro\")`, \
    or both `name = \"…\"` and `source = \"…\"`";

pub struct Input {
    /// `$crate`, as `muro-harness` passes it.
    pub harness: TokenTree,
    pub text: Text,
    /// The fields of the harness's `Settings` that the options give.
    pub settings: Vec<TokenStream>,
}

/// Where the book is written.
pub enum Text {
    File(LitStr),
    InPlace { name: LitStr, source: LitStr },
}

impl Parse for Input {
    fn parse(input: ParseStream) -> Result<Self> {
        let harness = input.parse()?;
        input.parse::<Token![,]>()?;
        let path: Option<LitStr> = input.parse()?;
        if path.is_some() {
            separator(input)?;
        } else if !input.peek2(Token![=]) {
            return Err(Error::new(input.span(), USAGE));
        }

        let (mut name, mut source, mut settings, mut seen) = (None, None, Vec::new(), Vec::new());
        while !input.is_empty() {
            let key: Ident = input.parse()?;
            if seen.contains(&key) {
                return Err(Error::new(key.span(), format!("`{key}` is given twice")));
            }
            input.parse::<Token![=]>()?;
            match &*key.to_string() {
                "name" | "source" if path.is_some() => {
                    let only = format!("`{key}` is only for a book written in place, with no path");
                    return Err(Error::new(key.span(), only));
                }
                "name" => name = Some(book_name(input)?),
                "source" => source = Some(input.parse()?),
                _ => settings.push(options::setting(&key, input)?),
            }
            seen.push(key);
            separator(input)?;
        }
        let text = match (path, name, source) {
            (Some(path), ..) => Text::File(path),
            (None, Some(name), Some(source)) => Text::InPlace { name, source },
            _ => return Err(Error::new(Span::call_site(), USAGE)),
        };
        Ok(Self { harness, text, settings })
    }
}

fn separator(input: ParseStream) -> Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![,]>().map(drop) }
}

fn book_name(input: ParseStream) -> Result<LitStr> {
    let name: LitStr = input.parse()?;
    let is_plain = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    if name.value().is_empty() || !name.value().chars().all(is_plain) {
        return Err(Error::new(
            name.span(),
            "a book's name is made of letters, digits, `-` and `_`",
        ));
    }
    Ok(name)
}
