//! A file with all that it imports, as one flat list of entries.

mod alone;
mod embedded;
mod file;
mod flat;
mod flatten;
mod library;
mod load;
mod paths;
mod sources;

pub use embedded::{Embedded, Embedding};
pub use file::{File, FileId, Location, Origin};
pub use flat::{Book, EntryId, Global};
pub use library::{bundled_definition, standard_book_with};
pub use load::load;
pub use paths::relative_path;
pub use sources::{Disk, Overlay, Sources};
