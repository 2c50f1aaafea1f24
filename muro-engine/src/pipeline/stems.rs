//! The short names by which tests tell a run's books apart.

use std::collections::HashMap;
use std::path::{Component, Path};

/// A name for each of these distinct files: its stem, after as many folders as make it unique.
pub(super) fn stems(files: &[&Path]) -> Vec<String> {
    let mut sharing: HashMap<String, usize> = HashMap::new();
    let choices: Vec<_> = files.iter().map(|file| endings(file)).collect();
    for ending in choices.iter().flatten() {
        *sharing.entry(ending.clone()).or_default() += 1;
    }
    let unique = |(endings, file): (&Vec<String>, &&Path)| {
        let found = endings.iter().find(|&ending| sharing[ending] == 1).cloned();
        found.unwrap_or_else(|| file.display().to_string())
    };
    choices.iter().zip(files).map(unique).collect()
}

/// Every name that a file may have in some run, shortest first: `half`, `specs/half`, ….
pub(super) fn endings(file: &Path) -> Vec<String> {
    let bare = if file.extension().is_some_and(|end| end == "muro") {
        &file.with_extension("")
    } else {
        file
    };
    let mut endings: Vec<String> = Vec::new();
    for part in bare.components().rev() {
        let Component::Normal(part) = part else { break };
        // A listing of tests has one name on each line.
        let part = part.to_string_lossy().replace(char::is_control, "?");
        endings.push(endings.last().map_or(part.clone(), |shorter| format!("{part}/{shorter}")));
    }
    endings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_books_that_share_a_stem_get_folders() {
        let files = ["/p/a/x/half.muro", "/p/b/x/half.muro", "/p/half.muro", "/p/a/v1.2.muro"];
        assert_eq!(stems(&files.map(Path::new)), ["a/x/half", "b/x/half", "p/half", "v1.2"]);
    }
}
