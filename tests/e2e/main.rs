//! End-to-end tests. They share one binary, since each binary is linked apart.

mod books;
mod build_script;
mod ci_page;
mod compile_errors;
mod flags;
mod functions;
mod in_diff;
mod ledger;
mod lists;
mod messages;
mod nextest;
mod oracles;
mod readme;
mod settings;
mod stored;
mod support;
mod verdicts;
mod walkthrough;
