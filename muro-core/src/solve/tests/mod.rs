//! The trusted parts against the kernel. They are tested from inside, since `Explainer::decide`
//! asks the solver only about mutants that a search has not already told apart.

mod attack;
mod methods;
mod operations;
mod random_book;
