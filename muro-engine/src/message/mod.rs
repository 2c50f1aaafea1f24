//! Errors and findings, drawn in the style of rustc.

mod excerpt;

use std::fmt;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use muro_core::Diagnostic;
use muro_core::book::Book;

pub use self::excerpt::Excerpt;
use crate::text::{self, printable};

/// How many characters of a title, label or note are shown.
const NOTE_LIMIT: usize = 2000;

/// Stands for the location while a message is drawn. The renderer would count its column in
/// characters of the excerpt, where ours are bytes of the file. No printable text holds it.
const HEADING: &str = "\u{91}";

/// A title, the source that it is about, and notes.
#[derive(Clone, Debug)]
pub struct Message {
    level: Level<'static>,
    title: String,
    excerpt: Option<Box<Excerpt>>,
    footer: Vec<(Level<'static>, String)>,
}

impl Message {
    /// A message that begins `error:`.
    pub fn error(title: impl Into<String>) -> Self {
        Self { level: Level::ERROR, title: title.into(), excerpt: None, footer: Vec::new() }
    }

    /// A message that begins `warning:`.
    pub fn warning(title: impl Into<String>) -> Self {
        Self { level: Level::WARNING, ..Self::error(title) }
    }

    /// A message that begins `note:`.
    pub fn notice(title: impl Into<String>) -> Self {
        Self { level: Level::NOTE, ..Self::error(title) }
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
        self.footer.push((Level::NOTE, note.into()));
        self
    }

    /// Adds a next step. It is never cut short, since it may be pasted.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.footer.push((Level::HELP, help.into()));
        self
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
        self.render(Renderer::styled())
    }

    /// Prints the message on standard error.
    pub fn eprint(&self) {
        let gap = if self.excerpt.is_some() { "\n" } else { "" };
        // There is nowhere left to report a failure to write here.
        let _ = writeln!(AutoStream::new(std::io::stderr(), colour()), "{}{gap}", self.styled());
    }

    fn render(&self, renderer: Renderer) -> String {
        let mut group = Group::with_title(self.level.clone().secondary_title(clipped(&self.title)));
        if let Some(excerpt) = &self.excerpt {
            let label = (!excerpt.label.is_empty()).then_some(&*excerpt.label);
            let mark = AnnotationKind::Primary.span(excerpt.marked.clone()).label(label);
            let lines = Snippet::source(&excerpt.text).line_start(excerpt.first_line).fold(false);
            group = group.element(lines.path(HEADING).annotation(mark));
        }
        let footer = self.footer.iter().map(|(level, text)| {
            let text = if *level == Level::HELP { printable(text).into() } else { clipped(text) };
            level.clone().message(text)
        });
        let drawn = renderer.render(&[group.elements(footer)]);
        match (&self.excerpt, drawn.split_once(HEADING)) {
            (Some(excerpt), Some((before, rest))) => {
                let after = rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
                [before, &excerpt.location, after].concat()
            }
            _ => drawn,
        }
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
        diagnostic.help.iter().fold(message, Self::help)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(Renderer::plain()))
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
