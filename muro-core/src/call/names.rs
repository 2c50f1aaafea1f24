//! Matching the names of Rust and of models with those of a book.

/// The place of a name, or else of the only one that differs just in case, `-` and `_`.
pub(super) fn find<'n>(
    names: impl Iterator<Item = &'n str> + Clone,
    wanted: &str,
) -> Option<usize> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|c| !b"-_".contains(c)).map(|c| c.to_ascii_lowercase())
    }
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| letters(name).eq(letters(wanted)));
        alike.next().filter(|_| alike.next().is_none()).map(|(at, _)| at)
    })
}

/// For each field of a constructor, its place among the fields of a record, if they pair off.
///
/// Fields without names go by position, but only if the record `is_ordered`, as a Rust struct is.
pub(super) fn pair_off(fields: &[&str], record: &[&str], is_ordered: bool) -> Option<Vec<usize>> {
    if is_ordered && fields.len() == record.len() && fields.iter().all(|name| *name == "_") {
        return Some((0..fields.len()).collect());
    }
    let places = fields.iter().map(|name| find(record.iter().copied(), name));
    let places: Vec<_> = places.collect::<Option<_>>()?;
    (0..record.len()).all(|at| places.contains(&at)).then_some(places)
}

/// A Rust type without its modules: `Vec<u8>` for `alloc::vec::Vec<u8>`.
pub(super) fn rust_type(full: &str) -> String {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (modules, last) = full.rsplit_once("::").unwrap_or(("", full));
    modules.split("::").map(|part| part.trim_end_matches(is_name)).chain([last]).collect()
}

/// Whether a Rust type is a set. Serde does not tell one from a list.
pub(super) fn is_rust_set(full: &str) -> bool {
    let outer = full.split('<').next().unwrap_or(full);
    ["::HashSet", "::BTreeSet"].iter().any(|set| outer.ends_with(set))
}
