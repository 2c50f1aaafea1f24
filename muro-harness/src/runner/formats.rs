//! A finished run of tests, in each of libtest's formats.
//!
//! libtest-mimic is no use here: it panics on a closed pipe, has no JUnit format, and leaves an
//! ignored test's reason out of its JSON.

use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use muro_engine::json::to_line;
use muro_engine::text::{counted, printable};

use super::args::Format;

pub(super) enum Outcome {
    Passed,
    /// With the message.
    Failed(String),
    /// With the reason.
    Ignored(String),
}

pub(super) struct Transcript {
    pub tests: Vec<(String, Outcome)>,
    /// How many tests were selected. After `--fail-fast`, that is more than were run.
    pub selected: usize,
    pub filtered_out: usize,
    pub took: Duration,
    pub is_coloured: bool,
}

impl Transcript {
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Pretty => self.text(&self.lines()),
            Format::Terse => self.text(&self.marks()),
            Format::Json => self.json(),
            Format::Junit => self.junit(),
        }
    }

    /// What `--list` prints.
    pub fn listing(&self, format: Format) -> String {
        if format != Format::Json {
            return self.each(|name, _| format!("{name}: test\n"));
        }
        let tests = self.each(|name, outcome| {
            let why = if let Outcome::Ignored(why) = outcome { Some(&**why) } else { None };
            let (name, message) = (to_line(&name), to_line(&why.unwrap_or_default()));
            let ignore = format!(r#""ignore": {}, "ignore_message": {message}"#, why.is_some());
            event("test", &format!(r#""event": "discovered", "name": {name}, {ignore}"#))
        });
        let (total, [.., ignored]) = (self.tests.len(), self.counts());
        let counts =
            format!(r#""tests": {total}, "benchmarks": 0, "total": {total}, "ignored": {ignored}"#);
        let end = event("suite", &format!(r#""event": "completed", {counts}"#));
        event("suite", r#""event": "discovery""#) + &tests + &end
    }

    /// What `--logfile` gets.
    pub fn log(&self) -> String {
        self.each(|name, outcome| match outcome {
            Outcome::Passed => format!("ok {name}\n"),
            Outcome::Failed(_) => format!("failed {name}\n"),
            Outcome::Ignored(why) => format!("ignored: {why} {name}\n"),
        })
    }

    /// How many passed, failed and were ignored.
    pub fn counts(&self) -> [usize; 3] {
        let mut counts = [0; 3];
        for (_, outcome) in &self.tests {
            match outcome {
                Outcome::Passed => counts[0] += 1,
                Outcome::Failed(_) => counts[1] += 1,
                Outcome::Ignored(_) => counts[2] += 1,
            }
        }
        counts
    }

    fn each(&self, text: impl Fn(&str, &Outcome) -> String) -> String {
        self.tests.iter().map(|(name, outcome)| text(name, outcome)).collect()
    }

    fn paint(&self, text: &str, colour: AnsiColor) -> String {
        let style = if self.is_coloured { colour.on_default() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    fn lines(&self) -> String {
        let width = self.tests.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        self.each(|name, outcome| {
            let verdict = match outcome {
                Outcome::Passed => self.paint("ok", AnsiColor::Green),
                Outcome::Failed(_) => self.paint("FAILED", AnsiColor::Red),
                Outcome::Ignored(why) => self.paint(&format!("ignored ({why})"), AnsiColor::Yellow),
            };
            let padding = " ".repeat(width - name.chars().count());
            format!("test {name}{padding} ... {verdict}\n")
        })
    }

    fn marks(&self) -> String {
        self.each(|_, outcome| match outcome {
            Outcome::Passed => self.paint(".", AnsiColor::Green),
            Outcome::Failed(_) => self.paint("F", AnsiColor::Red),
            Outcome::Ignored(_) => self.paint("i", AnsiColor::Yellow),
        })
    }

    fn text(&self, verdicts: &str) -> String {
        let [passed, failed, ignored] = self.counts();
        let mut text = format!("\nrunning {}\n{verdicts}", counted(self.selected, "test"));
        let mut result = self.paint("ok", AnsiColor::Green);
        if failed > 0 {
            let failures = |line: fn(&str, &str) -> String| {
                self.each(|name, outcome| match outcome {
                    Outcome::Failed(message) => line(name, message),
                    _ => String::new(),
                })
            };
            let messages = failures(|name, message| format!("---- {name} ----\n{message}\n\n"));
            let names = failures(|name, _| format!("    {name}\n"));
            text += &format!("\nfailures:\n\n{messages}\nfailures:\n{names}");
            result = self.paint("FAILED", AnsiColor::Red);
        }
        format!(
            "{text}\ntest result: {result}. {passed} passed; {failed} failed; {ignored} ignored; \
             0 measured; {} filtered out; finished in {:.2}s\n\n",
            self.filtered_out,
            self.took.as_secs_f64()
        )
    }

    fn json(&self) -> String {
        let tests = self.each(|name, outcome| {
            let end = match outcome {
                Outcome::Passed => r#""ok""#.to_owned(),
                Outcome::Failed(message) => format!(r#""failed", "stdout": {}"#, to_line(message)),
                Outcome::Ignored(why) => format!(r#""ignored", "message": {}"#, to_line(why)),
            };
            let name = to_line(&name);
            event("test", &format!(r#""event": "started", "name": {name}"#))
                + &event("test", &format!(r#""name": {name}, "event": {end}"#))
        });
        let [passed, failed, ignored] = self.counts();
        let start = format!(r#""event": "started", "test_count": {}"#, self.selected);
        let end = format!(
            r#""event": "{}", "passed": {passed}, "failed": {failed}, "ignored": {ignored}, "measured": 0, "filtered_out": {}, "exec_time": {}"#,
            if failed > 0 { "failed" } else { "ok" },
            self.filtered_out,
            self.took.as_secs_f64()
        );
        event("suite", &start) + &tests + &event("suite", &end)
    }

    /// One line, as libtest's is, so that the documents of several test binaries can be told apart.
    fn junit(&self) -> String {
        let cases = self.each(|name, outcome| {
            let (class, name) = name.rsplit_once("::").unwrap_or(("mutants", name));
            let inside = match outcome {
                Outcome::Passed => String::new(),
                Outcome::Failed(text) => {
                    format!(r#"<failure type="assert">{}</failure>"#, xml(text))
                }
                Outcome::Ignored(why) => format!(r#"<skipped message="{}"/>"#, xml(why)),
            };
            let (class, name) = (xml(class), xml(name));
            format!(r#"<testcase classname="{class}" name="{name}" time="0">{inside}</testcase>"#)
        });
        let (total, [_, failed, ignored]) = (self.tests.len(), self.counts());
        let counts =
            format!(r#"errors="0" failures="{failed}" tests="{total}" skipped="{ignored}""#);
        let suite = format!(r#"<testsuite name="test" package="test" id="0" {counts}>"#);
        let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
        format!("{declaration}<testsuites>{suite}{cases}</testsuite></testsuites>\n")
    }
}

fn event(kind: &str, fields: &str) -> String {
    format!("{{ \"type\": \"{kind}\", {fields} }}\n")
}

fn xml(text: &str) -> String {
    let escape = |character| match character {
        '&' | '<' | '>' | '"' | '\n' => format!("&#{};", u32::from(character)),
        // XML has no way to write these two.
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => character.into(),
    };
    printable(text).chars().map(escape).collect()
}
