//! An edit keeps the line ends of the user's file.

/// How the lines of a file end.
#[derive(Clone, Copy)]
pub enum LineEnds {
    Lf,
    CrLf,
}

impl LineEnds {
    /// Those of a file's last whole line, after which an edit most often adds.
    pub fn of(file: &[u8]) -> Self {
        let last_end = file.iter().rposition(|&byte| byte == b'\n');
        if last_end.is_some_and(|at| file[..at].ends_with(b"\r")) { Self::CrLf } else { Self::Lf }
    }

    /// The text with these line ends.
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Lf => text.to_owned(),
            Self::CrLf => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        }
    }
}
