//! Errors and findings, drawn in the style of rustc.

mod draw;
mod excerpt;

use std::fmt;
use std::io::Write;

use anstream::{AutoStream, ColorChoice};
use muro_core::Diagnostic;
use muro_core::book::Book;

use self::draw::{Canvas, Level};
pub use self::excerpt::Excerpt;
use crate::text::{self, printable};

/// How many characters of a title, label or note are shown.
const NOTE_LIMIT: usize = 2000;

/// A title, the source that it is about, and notes.
#[derive(Clone, Debug)]
pub struct Message {
    level: Level,
    title: String,
    excerpt: Option<Box<Excerpt>>,
    footer: Vec<(Level, String)>,
}

impl Message {
    /// A message that begins `error:`.
    pub fn error(title: impl Into<String>) -> Self {
        Self { level: Level::Error, title: title.into(), excerpt: None, footer: Vec::new() }
    }

    /// A message that begins `warning:`.
    pub fn warning(title: impl Into<String>) -> Self {
        Self { level: Level::Warning, ..Self::error(title) }
    }

    /// A message that begins `note:`.
    pub fn notice(title: impl Into<String>) -> Self {
        Self { level: Level::Note, ..Self::error(title) }
    }

    /// The one notice that these books' protocol and host entries were not checked, if they have any.
    pub fn passed_over<'b, 'a: 'b>(books: impl IntoIterator<Item = &'b Book<'a>>) -> Option<Self> {
        let places =
            |book: &'b Book<'a>| book.passed_over().map(|id| book.entry_location(id).to_string());
        let mut places: Vec<_> = books.into_iter().flat_map(places).collect();
        let first = places.first()?.clone();
        places.sort_unstable();
        places.dedup();
        Some(Self::notice(match places.len() {
            1 => format!("the protocol or host entry at {first} was not checked"),
            count => format!(
                "{count} protocol and host entries were not checked; the first is at {first}"
            ),
        }))
    }

    /// Shows the source that it is about.
    pub fn at(self, excerpt: Excerpt) -> Self {
        Self { excerpt: Some(Box::new(excerpt)), ..self }
    }

    /// Adds a fact.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.footer.push((Level::Note, note.into()));
        self
    }

    /// Adds a next step. It is never cut short, since it may be pasted.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.footer.push((Level::Help, help.into()));
        self
    }

    /// `file:line:column` of the source that it shows.
    pub fn location(&self) -> Option<&str> {
        self.excerpt.as_ref().map(|excerpt| &*excerpt.location)
    }

    /// The title, then each note and each next step.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [self.title.as_str()].into_iter().chain(self.footer.iter().map(|(_, text)| text.as_str()))
    }

    /// The title and what follows it on one line, without the source.
    pub fn sentence(&self) -> String {
        self.texts().collect::<Vec<_>>().join("; ")
    }

    /// The message with its colours, for a stream that drops them where they are unwanted.
    pub fn styled(&self) -> String {
        self.render(true)
    }

    /// Prints the message on standard error.
    pub fn eprint(&self) {
        let gap = if self.excerpt.is_some() { "\n" } else { "" };
        // There is nowhere left to report a failure to write here.
        let _ = writeln!(AutoStream::new(std::io::stderr(), colour()), "{}{gap}", self.styled());
    }

    fn render(&self, is_coloured: bool) -> String {
        let mut canvas = Canvas::new(self.level, &clipped(&self.title), is_coloured);
        if let Some(excerpt) = &self.excerpt {
            canvas.excerpt(excerpt);
        }
        if !self.footer.is_empty() {
            canvas.rule();
        }
        for (level, text) in &self.footer {
            let text = if *level == Level::Help { printable(text).into() } else { clipped(text) };
            canvas.footer(*level, &text);
        }
        canvas.text
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let mut message = Self::error(&diagnostic.message);
        if let (Some(place), Some(location)) = (&diagnostic.place, diagnostic.location()) {
            let (line, span) = (place.line as usize, place.span.range());
            let label = diagnostic.entry.as_ref().map(|entry| format!("in `{entry}`"));
            let excerpt = Excerpt::located(&location.to_string(), line, &place.source, span);
            message = message.at(excerpt.label(&label.unwrap_or_default()));
        }
        let message = diagnostic.notes.iter().fold(message, Self::note);
        diagnostic
            .help
            .clone()
            .or_else(|| proving_help(diagnostic))
            .into_iter()
            .fold(message, Self::help)
    }
}

/// The way to fill a `?` that is a whole body.
fn proving_help(diagnostic: &Diagnostic) -> Option<String> {
    let place =
        diagnostic.place.as_ref().filter(|_| diagnostic.message.ends_with("unsolved hole"))?;
    let before = place.source.get(..place.span.range().start)?;
    before.trim_ascii_end().ends_with(b":=").then(|| {
        let prove = text::command(["cargo", "muro", "prove", &place.path, "--write"]);
        format!("if this is evidence, the prover may fill it in: {prove}")
    })
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

fn clipped(note: &str) -> String {
    printable(&text::clipped(note, NOTE_LIMIT)).into_owned()
}

/// What `CARGO_TERM_COLOR` asks for. `Auto` colours only a terminal, and heeds `NO_COLOR`.
pub fn colour() -> ColorChoice {
    match std::env::var("CARGO_TERM_COLOR").as_deref() {
        Ok("always") => ColorChoice::Always,
        Ok("never") => ColorChoice::Never,
        _ => ColorChoice::Auto,
    }
}
