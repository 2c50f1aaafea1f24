//! Runs the mutants of a Muro book as tests.
