//! The macros that give [`run`](crate::run) its books.

/// Embeds a book, and all that it imports, as a [`Book`](crate::Book).
///
/// `muro_book!("specs/half.muro")` takes a path from the crate's manifest. An edit to any of the
/// files rebuilds the test. A missing file, a syntax error or a bad option is a compile error.
///
/// Options follow the path. A flag or an environment variable outranks them, and they outrank
/// `muro-mutants.toml`.
///
/// | Option | Meaning |
/// |---|---|
/// | `only = [half, "is-even'"]` | Mutate only these definitions |
/// | `skip = [half]` | Do not mutate these |
/// | `operators = classic` | `all`, `classic`, or a list such as `[swap_arms, swap_args]` |
/// | `max_mutants_per_def = 500` | The cap on one definition's mutants |
/// | `fuel = 4000` | How much work one comparison may take |
/// | `lists = ["specs/half.tsv"]` | Each row of these hand-picked lists is a test, judged in this book |
/// | `strict = true` | Known gaps fail too |
/// | `require_counterexample = false` | Every broken proof counts as a kill |
///
/// With `name` and `source` in place of the path, the book is written where it stands. Its imports
/// start from the crate's folder.
///
/// ```
/// let book = muro_harness::muro_book!(
///     name = "up",
///     source = "def up : run Nat → Nat := λ (n : Nat) → suc(n)",
///     only = [up],
///     operators = all,
/// );
/// ```
#[macro_export]
macro_rules! muro_book {
    ($($arguments:tt)*) => {
        $crate::embed_book!($crate, $($arguments)*)
    };
}

/// The books that the build script found with `muro_build::embed`, to be given to
/// [`run`](crate::run).
#[macro_export]
macro_rules! include_books {
    () => {{
        // The generated list names one or both of these.
        #[allow(unused_imports)]
        use $crate::{Book, muro_book};
        ::core::include!(::core::concat!(
            ::core::env!(
                "OUT_DIR",
                "`include_books!` needs a build.rs that calls `muro_build::embed`"
            ),
            "/muro_books.rs"
        ))
    }};
}
