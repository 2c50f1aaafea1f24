//! What differs between a node and its replacement.
//!
//! An operator may replace a whole `match` to change one arm. Readers want to see that arm.

use muro_engine::record::Record;
use muro_engine::text::abbreviate;

/// A replaced text up to this long is shown whole.
const SHORT: usize = 40;

/// Two texts, without the words with which both begin and the arms with which both end.
pub struct Difference<'a> {
    /// What both begin with.
    pub lead: &'a str,
    pub old: &'a str,
    pub new: &'a str,
    /// What both end with.
    pub trail: &'a str,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a str, new: &'a str) -> Self {
        let words = |text: &'a str| text.split_inclusive(char::is_whitespace).collect::<Vec<_>>();
        let (lead, trail) = if old.len() <= SHORT && !old.contains('\n') {
            (0, 0)
        } else {
            let (old, new) = (words(old), words(new));
            let (lead, trail) = shared_ends(&old, &new);
            let bytes = |words: &[&str]| words.iter().map(|word| word.len()).sum();
            (bytes(&old[..lead]), bytes(&old[old.len() - trail..]))
        };
        // Only whole arms are cut from the end: a term without its last words is another term.
        let trail = old[old.len() - trail..].find('|').map_or(0, |arm| trail - arm);
        let middle = |text: &'a str| &text[lead..text.len() - trail];
        Self {
            lead: &old[..lead],
            old: middle(old),
            new: middle(new),
            trail: &old[old.len() - trail..],
        }
    }
}

/// How many items two lists begin with and end with alike, leaving one or more of each between.
fn shared_ends(old: &[&str], new: &[&str]) -> (usize, usize) {
    let most = old.len().min(new.len()).saturating_sub(1);
    let alike = |pair: &(&&str, &&str)| pair.0 == pair.1;
    let lead = old.iter().zip(new).take(most).take_while(alike).count();
    (lead, old.iter().rev().zip(new.iter().rev()).take(most - lead).take_while(alike).count())
}

/// The change in one short line.
pub fn sentence(record: &Record) -> String {
    let [old, new] = excerpts(&record.original, &record.mutated);
    format!("`{old}` became `{new}` ({})", record.operator)
}

/// What differs, on each side, in few characters.
fn excerpts(original: &str, mutated: &str) -> [String; 2] {
    let Difference { lead, old, new, .. } = Difference::between(original, mutated);
    // A change to several arms starts with the first one's pattern, unless that would hide it.
    let pattern = lead.rfind('|').filter(|_| old.contains('|')).map(|at| &lead[at..]);
    let pattern = pattern.filter(|pattern| pattern.len() <= SHORT).unwrap_or_default();
    [old, new].map(|middle| abbreviate([pattern, middle].concat().trim(), 60))
}

/// The lines of a record's diff that go, and then those that come, each after its sign.
pub fn lines(record: &Record) -> Vec<String> {
    let hunk = record.diff.lines().skip_while(|line| !line.starts_with("@@"));
    let side = |sign| hunk.clone().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>();
    let sides = ['-', '+'].map(|sign| (sign, side(sign)));
    let (lead, trail) = shared_ends(&sides[0].1, &sides[1].1);
    let signed = sides.iter().flat_map(|(sign, lines)| {
        lines[lead..lines.len() - trail].iter().map(move |line| format!("{sign}{line}"))
    });
    signed.collect()
}

#[cfg(test)]
mod tests {
    use super::{Difference, excerpts};

    #[test]
    fn an_excerpt_ends_with_its_arm() {
        let old = "match b motive (λ _ → U8)\n| wtrue => f x 0\n| wfalse => toU8 0";
        assert_eq!(excerpts(old, "toU8 0")[1], "toU8 0");
        assert_eq!(excerpts(old, &old.replace("f x", "toU8")), ["f x 0", "toU8 0"]);
        let swapped = "match b motive (λ _ → U8)\n| wtrue => toU8 0\n| wfalse => f x 0";
        assert_eq!(excerpts(old, swapped)[1], "| wtrue => toU8 0 | wfalse => f x 0");
    }

    #[test]
    fn a_long_text_loses_its_shared_ends_but_never_all_of_itself() {
        let middles = |old, new| {
            let Difference { lead, old: was, new: is, trail } = Difference::between(old, new);
            assert_eq!([[lead, was, trail].concat(), [lead, is, trail].concat()], [old, new]);
            (was.trim(), is.trim())
        };
        assert_eq!(middles("λ n\n| 0 => a\n| m => b", "λ n\n| 0 => f c\n| m => b"), ("a", "f c"));
        assert_eq!(middles("a\na\na", "a\na"), ("a\na", "a"));
        assert_eq!(middles("plus a b", "plus b a"), ("plus a b", "plus b a"));
    }
}
