//! Reads one file's part of a diff to its end, and finds where it is incomplete.

/// Why a diff is not understood.
pub struct Refusal {
    pub line: usize,
    pub cause: &'static str,
    pub help: &'static str,
}

pub const UNIFIED: &str =
    "write it with `git diff --no-color --no-ext-diff` or `diff -u`, in UTF-8";
pub const CUT_SHORT: (&str, &str) = ("it is cut short, or was edited", UNIFIED);

const GIT_HEADERS: [&str; 11] = [
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "rename from ",
    "rename to ",
    "copy from ",
    "copy to ",
    "similarity index ",
    "dissimilarity index ",
    "index ",
];
/// How Git's hash of an empty file begins, in SHA-1 and in SHA-256.
const EMPTY_FILE: [&str; 2] = ["e69d", "473a"];

/// The lines that are yet to be read.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 1 }
    }

    fn first(&self) -> Option<&'a [u8]> {
        self.rest.split_inclusive(|&byte| byte == b'\n').next()
    }

    pub fn peek(&self) -> Option<String> {
        self.first().map(|line| String::from_utf8_lossy(line).trim_end_matches('\n').to_owned())
    }

    pub fn skip(&mut self) {
        self.rest = &self.rest[self.first().map_or(0, <[u8]>::len)..];
        self.number += 1;
    }

    /// The next line, if it has one of these beginnings.
    pub fn take_any(&mut self, starts: &[&str]) -> Option<String> {
        let line = self.peek().filter(|line| starts.iter().any(|start| line.starts_with(start)))?;
        self.skip();
        Some(line)
    }

    pub fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.rest.len()]
    }

    pub fn refuse(&self, (cause, help): (&'static str, &'static str)) -> Refusal {
        Refusal { line: self.number - usize::from(self.rest.is_empty()), cause, help }
    }

    pub fn at_file_names(mut self) -> bool {
        self.take_any(&["--- "]).is_some() && self.take_any(&["+++ "]).is_some()
    }

    pub fn git_section(&mut self) -> Result<(), Refusal> {
        self.skip();
        let headers: Vec<_> = std::iter::from_fn(|| self.take_any(&GIT_HEADERS)).collect();
        if self.at_file_names() {
            return self.names_and_hunks();
        }
        if self.take_any(&["GIT binary patch"]).is_some() {
            // Blocks of encoded bytes follow, each ended by an empty line.
            while self.take_any(&["literal ", "delta "]).is_some() {
                while self.take_any(&[""]).is_some_and(|line| !line.is_empty()) {}
            }
            return Ok(());
        }
        let header = |name| headers.iter().find_map(|line| line.strip_prefix(name));
        let is_empty_file = |hashes: &str| {
            let is_empty = |hash: &str| EMPTY_FILE.iter().any(|start| hash.starts_with(start));
            hashes.split("..").all(|hash| hash.starts_with("0000") || is_empty(hash))
        };
        let needs_no_lines = match header("index ") {
            Some(hashes) => hashes.contains("..") && is_empty_file(hashes),
            None if header("similarity index ").is_some_and(|share| share != "100%") => false,
            None => {
                ["new mode ", "rename to ", "copy to "].into_iter().any(|it| header(it).is_some())
            }
        };
        if self.take_any(&["Binary files "]).is_some() || needs_no_lines {
            return Ok(());
        }
        Err(self.refuse(("a file's lines are missing", "make it again, in full and without `-D`")))
    }

    pub fn names_and_hunks(&mut self) -> Result<(), Refusal> {
        self.skip();
        self.skip();
        self.hunk()?;
        while self.rest.starts_with(b"@@ ") {
            self.hunk()?;
        }
        Ok(())
    }

    /// A hunk must have just as many lines as its header counts.
    fn hunk(&mut self) -> Result<(), Refusal> {
        let counts = self.take_any(&["@@ -"]).and_then(|header| line_counts(&header));
        let (mut old, mut new) = counts.ok_or_else(|| self.refuse(CUT_SHORT))?;
        while old > 0 || new > 0 {
            // An editor may have taken the space from an empty line of context.
            match self.rest.first() {
                Some(b' ' | b'\n') if old > 0 && new > 0 => (old, new) = (old - 1, new - 1),
                Some(b'-') if old > 0 => old -= 1,
                Some(b'+') if new > 0 => new -= 1,
                _ => return Err(self.refuse(("this hunk is cut short, or was edited", UNIFIED))),
            }
            self.skip();
            self.take_any(&["\\ "]);
        }
        Ok(())
    }
}

/// The two counts in `@@ -START,COUNT +START,COUNT @@`. One that is left out is 1.
fn line_counts(header: &str) -> Option<(usize, usize)> {
    let (old, new) = header.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let count = |range: &str| range.split_once(',').map_or(Some(1), |(_, it)| it.parse().ok());
    Some((count(old)?, count(new)?))
}
