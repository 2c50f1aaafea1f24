//! Drawing a message as rustc would.
//!
//! A test binary draws hundreds of these in an unoptimised build, where a general renderer takes
//! longer than judging the mutants. A message has one mark at most, which keeps this short.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::Excerpt;

const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
const LABEL: Style = Style::new().bold();

/// The word with which a message, or a line of its footer, begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    Note,
    Help,
}

impl Level {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Help => "help",
        }
    }

    fn style(self) -> Style {
        let colour = match self {
            Self::Error => AnsiColor::BrightRed,
            Self::Warning => AnsiColor::Yellow,
            Self::Note => AnsiColor::BrightGreen,
            Self::Help => AnsiColor::BrightCyan,
        };
        colour.on_default().bold()
    }
}

/// A message's text so far. All that it is given must be printable.
pub(super) struct Canvas {
    pub text: String,
    is_coloured: bool,
    level: Level,
    /// As many spaces as the highest line number has digits.
    margin: String,
}

impl Canvas {
    /// Begins with the title.
    pub fn new(level: Level, title: &str, is_coloured: bool) -> Self {
        let text = String::with_capacity(1024);
        let mut canvas = Self { text, is_coloured, level, margin: String::new() };
        canvas.put(level.style(), level.word());
        canvas.after_word(level.word().len(), title);
        canvas
    }

    /// Adds the source, with its mark.
    pub fn excerpt(&mut self, excerpt: &Excerpt) {
        let Excerpt { location, first_line, text, marked, label } = excerpt;
        let lines: Vec<_> = text.split('\n').collect();
        self.margin = " ".repeat((first_line + lines.len() - 1).to_string().len());
        self.gutter("", "--> ");
        self.text += location;
        self.gutter("", " |");

        let ((first, from), (last, to)) =
            (position(text, marked.start), position(text, marked.end));
        let style = self.level.style();
        for (at, line) in lines.into_iter().enumerate() {
            self.gutter(&(first_line + at).to_string(), " | ");
            if first < last {
                self.put(style, if first < at && at <= last { "| " } else { "  " });
            }
            self.text += &line.replace('\t', TAB);
            let mark = match (at == first, at == last) {
                (true, true) => " ".repeat(from) + &"^".repeat(to.saturating_sub(from).max(1)),
                (true, false) => format!(" {}^", "_".repeat(from + 1)),
                (false, true) => format!("|{}^", "_".repeat(to)),
                (false, false) => continue,
            };
            self.gutter("", " | ");
            self.put(style, &mark);
            if at == last && !label.is_empty() {
                self.text.push(' ');
                self.put(style, label);
            }
        }
    }

    /// Adds the line that sets the footer off.
    pub fn rule(&mut self) {
        self.gutter("", " |");
    }

    /// Adds a note or a help.
    pub fn footer(&mut self, level: Level, text: &str) {
        self.gutter("", " = ");
        self.put(LABEL, level.word());
        self.after_word(self.margin.len() + " = ".len() + level.word().len(), text);
    }

    /// Adds a colon at this column, and text whose later lines stand under its first.
    fn after_word(&mut self, column: usize, text: &str) {
        self.text += ": ";
        if text.contains('\n') {
            self.text += &text.replace('\n', &format!("\n{}", " ".repeat(column + 2)));
        } else {
            self.text += text;
        }
    }

    /// Begins a line with a number, which may be empty, and a sign.
    fn gutter(&mut self, number: &str, sign: &str) {
        self.text.push('\n');
        self.text += &self.margin[number.len()..];
        self.put(GUTTER, number);
        self.put(GUTTER, sign);
    }

    fn put(&mut self, style: Style, text: &str) {
        if self.is_coloured && !text.is_empty() {
            self.text += &format!("{style}{text}{style:#}");
        } else {
            self.text += text;
        }
    }
}

const TAB: &str = "    ";

/// The line of a byte, and its column on the screen, both from 0.
fn position(text: &str, at: usize) -> (usize, usize) {
    let before = &text[..at];
    let line = before.rsplit_once('\n').map_or(before, |(_, line)| line).replace('\t', TAB);
    (before.matches('\n').count(), if line.is_ascii() { line.len() } else { line.width() })
}
