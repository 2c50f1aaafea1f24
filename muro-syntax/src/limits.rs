//! The most that a book may hold. Past a limit, loading stops with an error that names it.

/// The bytes of one file, and so of any string or bytes literal.
pub const FILE_BYTES: usize = 16 << 20;

/// The bytes of all the files of a book.
pub const BOOK_BYTES: usize = 32 << 20;

/// The depth of a term, counting parentheses, list cells and binders alike. It also bounds the
/// arguments of a call, the arms of a match and the parameters of a type.
pub const NESTING: usize = 25_000;

/// The nodes of all the terms of a book.
pub const NODES: usize = 2_000_000;

/// What an entry, an import or a constructor counts as, apart from its terms.
pub const NODES_PER_DECLARATION: u32 = 4;

/// The digits of a numeral.
pub const NUMERAL_DIGITS: usize = 5_000;

/// The length of a chain of files, each of which imports the next.
pub const IMPORT_DEPTH: usize = 256;

/// The depth of a value that a call from an oracle returns. A list counts as one level.
pub const VALUE_DEPTH: usize = 1_000;
