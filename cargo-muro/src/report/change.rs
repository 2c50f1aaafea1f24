//! What differs between a node and its replacement.
//!
//! An operator may replace a whole `match` to change one arm. Readers want to see that arm.

use muro_harness::record::Record;
use muro_harness::text::abbreviate;

/// A replaced text up to this long is shown whole.
const SHORT: usize = 40;

/// Two texts, without the words with which both begin and end.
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
    let Difference { old, new, .. } = Difference::between(&record.original, &record.mutated);
    let [old, new] = [old, new].map(|text| abbreviate(text, 60));
    format!("`{old}` became `{new}` ({})", record.operator)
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
    use super::Difference;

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
