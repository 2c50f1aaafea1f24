//! A file with all that it imports, as one flat list of entries.

mod flat;

pub use flat::{Book, EntryId, File, FileId, Global, Origin};
