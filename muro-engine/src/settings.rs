//! How a book is mutated and judged: flag, then environment, then macro option, then settings file.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use muro_core::kernel::Fuel;
use muro_core::mutate::{Operators, Selection};

use crate::files;
use crate::policy::Rules;

/// The settings that one source gives. What it leaves out, the next source decides.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// Mutate only this definition (can be repeated)
    #[arg(long, value_name = "NAME", env = "MURO_ONLY", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Do not mutate this definition (can be repeated)
    #[arg(long, value_name = "NAME", env = "MURO_SKIP_DEF", value_delimiter = ',')]
    pub skip_def: Vec<String>,

    /// Mutate only the definitions whose text or evidence this diff changes (`-`: standard input)
    #[arg(long, value_name = "FILE", env = "MURO_IN_DIFF")]
    pub in_diff: Option<PathBuf>,

    /// How much work one comparison may take [default: 2000]
    #[arg(long, value_name = "N", env = "MURO_FUEL")]
    pub fuel: Option<NonZeroU32>,

    /// Keep at most N classic and N extra mutants of a definition [default: all, or a sample of 2000]
    #[arg(long, value_name = "N", env = "MURO_MAX_MUTANTS_PER_DEF")]
    pub max_mutants_per_def: Option<usize>,

    /// The operators to apply [default: all]
    #[arg(long, value_name = "classic|all|NAME,…", env = "MURO_OPERATORS")]
    pub operators: Option<Operators>,

    /// The file of accepted mutants [default: muro-accepted.toml]
    #[arg(long, value_name = "FILE", env = "MURO_LEDGER")]
    pub ledger: Option<PathBuf>,

    /// Fail on the known gaps of the ledger and the lists too
    #[arg(long, env = "MURO_STRICT", value_name = "BOOL", value_parser = BoolishValueParser::new(),
        num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub strict: Option<bool>,

    /// Fail on a mutant that differs from the original and only breaks a proof [default: true]
    #[arg(long, env = "MURO_REQUIRE_COUNTEREXAMPLE", value_name = "BOOL",
        value_parser = BoolishValueParser::new(),
        num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub require_counterexample: Option<bool>,

    /// Pass a mutant that only an oracle kills
    #[arg(long, env = "MURO_ORACLES_COUNT", value_name = "BOOL",
        value_parser = BoolishValueParser::new(),
        num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub oracles_count: Option<bool>,

    /// The lists that a macro option names, from the crate's folder.
    #[arg(skip)]
    pub lists: Vec<PathBuf>,
}

impl Settings {
    /// These settings, with what they leave out taken from a source of lower rank.
    pub fn or(&self, lower: &Self) -> Self {
        let names =
            |own: &[String], lower: &[String]| if own.is_empty() { lower } else { own }.to_vec();
        Self {
            only: names(&self.only, &lower.only),
            skip_def: names(&self.skip_def, &lower.skip_def),
            in_diff: self.in_diff.clone().or_else(|| lower.in_diff.clone()),
            fuel: self.fuel.or(lower.fuel),
            max_mutants_per_def: self.max_mutants_per_def.or(lower.max_mutants_per_def),
            operators: self.operators.or(lower.operators),
            ledger: self.ledger.clone().or_else(|| lower.ledger.clone()),
            lists: [&self.lists[..], &lower.lists].concat(),
            strict: self.strict.or(lower.strict),
            require_counterexample: self.require_counterexample.or(lower.require_counterexample),
            oracles_count: self.oracles_count.or(lower.oracles_count),
        }
    }

    /// The fuel that they ask for.
    pub fn fuel(&self) -> Fuel {
        self.fuel.map_or_else(Fuel::default, |fuel| Fuel(fuel.get()))
    }

    /// Which mutants they ask for.
    pub fn selection(&self) -> Selection {
        Selection {
            only: self.only.clone(),
            skip: self.skip_def.clone(),
            cap: self.max_mutants_per_def.unwrap_or(Selection::MAX_CAP),
            operators: self.operators.unwrap_or(Operators::ALL),
        }
    }

    /// The flags that give another command the same mutants and verdicts, each before its value.
    pub fn mutation_flags(&self) -> Vec<String> {
        let flags = [
            ("--operators", self.operators.map(|operators| operators.to_string())),
            ("--max-mutants-per-def", self.max_mutants_per_def.map(|cap| cap.to_string())),
            ("--fuel", self.fuel.map(|fuel| fuel.to_string())),
            ("--ledger", self.ledger.as_deref().map(files::relative)),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }

    /// The rules that they ask for.
    pub fn rules(&self) -> Rules {
        self.rules_over(Rules::default())
    }

    /// The rules that they ask for, with what they leave out taken from `lower`.
    pub fn rules_over(&self, lower: Rules) -> Rules {
        Rules {
            strict: self.strict.unwrap_or(lower.strict),
            require_counterexample: self
                .require_counterexample
                .unwrap_or(lower.require_counterexample),
            oracles_count: self.oracles_count.unwrap_or(lower.oracles_count),
        }
    }

    /// The flags that give another command the same rules.
    pub fn rule_flags(&self) -> Vec<String> {
        let switches = [
            ("--strict", self.strict),
            ("--require-counterexample", self.require_counterexample),
            ("--oracles-count", self.oracles_count),
        ];
        let flag = |(name, on): (&str, Option<bool>)| {
            on.map(|on| if on { name.to_owned() } else { format!("{name}=false") })
        };
        switches.into_iter().filter_map(flag).collect()
    }

    /// Whether known gaps fail.
    pub fn is_strict(&self) -> bool {
        self.rules().strict
    }

    /// Whether an oracle's kill is as good as the evidence's.
    pub fn lets_oracles_count(&self) -> bool {
        self.rules().oracles_count
    }
}
