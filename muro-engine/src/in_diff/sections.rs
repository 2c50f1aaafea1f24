//! Cuts a diff into one section for each file, and accounts for every line of it.
//!
//! Parsers of patches pass over what they do not know. Here that would be a change that is missed.

use std::path::Path;

use super::lines::{CUT_SHORT, Lines, Refusal, UNIFIED};

/// The part of a diff that is about one path.
pub enum Section<'a> {
    /// It starts with `diff --git`.
    Git(&'a [u8]),
    /// It starts with `---`.
    Plain(&'a [u8]),
    /// The path in a line of `git diff --submodule`.
    Submodule(String),
}

const MERGE: (&str, &str) = (
    "a merge is shown without all of its changes",
    "compare it with one parent: `git diff HEAD^ HEAD`",
);

/// The sections of a diff whose every line ends in LF.
pub fn split(text: &[u8]) -> Result<Vec<Section<'_>>, Refusal> {
    let mut lines = Lines::new(text);
    if text.contains(&b'\r') && !text.trim_ascii().contains(&b'\n') {
        return Err(lines.refuse(("its lines end in CR alone", UNIFIED)));
    }
    let mut sections = Vec::new();
    // A title or a commit message may say anything, up to the next section.
    let (mut in_message, mut bare_merge) = (true, None);
    while let Some(line) = lines.peek() {
        let start = lines.rest;
        let section = if line.starts_with("diff --git ") {
            lines.git_section()?;
            Some(Section::Git(lines.since(start)))
        } else if lines.at_file_names() {
            lines.names_and_hunks()?;
            Some(Section::Plain(lines.since(start)))
        } else if let Some(path) = submodule(&line) {
            lines.skip();
            while lines.take_any(&["  > ", "  < "]).is_some() {}
            Some(Section::Submodule(path.to_owned()))
        } else {
            None
        };
        if let Some(section) = section {
            sections.push(section);
            (in_message, bare_merge) = (false, None);
            continue;
        }

        if let Some(reason) = unread_change(&line) {
            return Err(lines.refuse(reason));
        }
        if starts_commit(&line) {
            bare_merge.take().map_or(Ok(()), Err)?;
            in_message = true;
        } else if line.starts_with("Merge: ") {
            bare_merge = Some(lines.refuse(MERGE));
        } else if line == "-- " {
            // The signature of a mailed patch follows.
            in_message = true;
        } else if !in_message && !is_separator(&line) {
            return Err(lines.refuse(("this line is part of no unified diff", UNIFIED)));
        }
        lines.skip();
        let announces_file = line.starts_with("diff ") || line.starts_with("--- ");
        if announces_file && lines.rest.is_empty() {
            return Err(lines.refuse(CUT_SHORT));
        }
    }
    bare_merge.map_or(Ok(()), Err)?;
    if sections.is_empty() && !text.trim_ascii().is_empty() {
        return Err(Refusal { line: 1, cause: "it is no unified diff", help: UNIFIED });
    }
    Ok(sections)
}

/// The cause and the help, if a line outside the sections stands for a change.
fn unread_change(line: &str) -> Option<(&'static str, &'static str)> {
    let starts = |start| line.starts_with(start);
    // A name without an extension may be that of a folder of books.
    let may_hold_book = |name| Path::new(name).extension().is_none_or(|it| it == "muro");
    if starts("diff --cc ") || starts("diff --combined ") || starts("* Unmerged path ") {
        Some(MERGE)
    } else if starts("***************") {
        Some(("it is no unified diff, but one in context format", UNIFIED))
    } else if starts("@@ -") {
        Some(("this hunk names no file", UNIFIED))
    } else if starts("Only in ") && line.rsplit(": ").next().is_some_and(may_hold_book) {
        Some(("a file that is new or deleted is left out", "give `diff` the flags `-ruN`"))
    } else if line.ends_with(".muro differ") || starts("File ") && line.contains(" while file ") {
        Some(("it does not say how the files differ", "give `diff` the flags `-ruNa`"))
    } else {
        None
    }
}

/// What `diff -r`, Subversion and Mercurial write between files.
fn is_separator(line: &str) -> bool {
    let starts =
        ["diff ", "Index: ", "====", "Only in ", "Common subdirectories: ", "base-commit: "];
    line.trim().is_empty()
        || starts.iter().any(|start| line.starts_with(start))
        || line.ends_with(" differ")
        || line.ends_with(" are identical")
}

/// The first line of a commit in `git log`, `git log --oneline` or `git format-patch`.
fn starts_commit(line: &str) -> bool {
    let rest = line.strip_prefix("commit ").or(line.strip_prefix("From ")).unwrap_or(line);
    rest.split(' ').next().is_some_and(is_hash)
}

fn is_hash(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The path in `Submodule PATH OLD..NEW:` or `Submodule PATH contains modified content`.
fn submodule(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("Submodule ")?;
    let is_range =
        |at: &usize| rest[at + 1..].split_once("..").is_some_and(|(old, _)| is_hash(old));
    let range = rest.rmatch_indices(' ').map(|(at, _)| at).find(is_range);
    Some(&rest[..range.or(rest.rfind(" contains "))?])
}
