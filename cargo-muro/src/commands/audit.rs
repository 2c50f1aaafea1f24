//! `cargo muro audit`

use std::path::PathBuf;

use muro_engine::error::Error;
use muro_engine::list::{self, Hosts, Judgement, Row};
use muro_engine::message::Message;
use muro_engine::project::Project;
use muro_engine::settings::Settings;
use muro_engine::text::{abbreviate, counted};
use regex_lite::Regex;

use super::scope::Scope;
use crate::output::{self, Exit};
use crate::workspace::Member;

#[derive(clap::Args)]
#[command(after_help = "\
A row is NAME, FILE, OLD, NEW, PROOFS and perhaps same:REASON or gap:REASON, with tabs between.

Examples:
  cargo muro audit specs/half.mutants.tsv
  cargo muro audit specs/half.mutants.tsv --only '^odd-'
  cargo muro audit specs/*.tsv --book specs/laws.muro --strict")]
pub struct Args {
    /// The lists [default: `lists` in muro-mutants.toml]
    #[arg(value_name = "LIST")]
    lists: Vec<PathBuf>,

    /// Judge only the rows in whose names this matches
    #[arg(long, value_name = "REGEX")]
    only: Option<Regex>,

    /// Fail on known gaps, and on a run definition that has no unmarked, killed row
    #[arg(long, env = "MURO_STRICT", value_name = "BOOL",
        value_parser = clap::builder::BoolishValueParser::new(),
        num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    strict: Option<bool>,

    #[command(flatten)]
    scope: Scope,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut members = self.scope.packages.select(&self.scope.books)?;
        if !self.lists.is_empty() && members.len() > 1 {
            members = vec![self.scope.packages.one(&self.lists, &[], &Settings::default())?];
        } else if members.iter().any(has_lists) {
            members.retain(|member| has_lists(member) || !self.lists.is_empty());
        }
        members.iter().try_fold(Exit::Fine, |exit, member| Ok(exit.max(self.audit(member)?)))
    }

    fn audit(&self, member: &Member) -> anyhow::Result<Exit> {
        let project = &member.project;
        let given = Settings { strict: self.strict, ..self.scope.settings() };
        let is_strict = project.settings(&given).is_strict();
        let mut rows = self.rows(project)?;
        rows.retain(|row| self.only.as_ref().is_none_or(|only| only.is_match(&row.name)));
        if rows.is_empty() {
            Message::warning("`--only` matches no row, so nothing was judged").eprint();
            return Ok(Exit::Fine);
        }

        let mut hosts = self.hosts(member, &given)?;
        let rows = rows.iter().map(|row| Ok((row, hosts.of(row)?)));
        let rows = rows.collect::<Result<Vec<_>, Error>>()?;
        let judgements = list::judge(&rows);
        let line = |((row, _), Judgement { verdict, detail, .. }): (&(&Row, _), &Judgement)| {
            format!("{verdict}\t{}\t{}\n", row.name, abbreviate(detail, 300).replace('\t', " "))
        };
        output::print(rows.iter().zip(&judgements).map(line).collect::<String>())?;

        let mut uncovered = Vec::new();
        if is_strict && self.only.is_some() {
            Message::notice("with `--only`, definitions that have no row are not looked for")
                .eprint();
        } else if is_strict {
            uncovered = list::uncovered(&rows, &judgements);
        }
        uncovered.iter().for_each(Message::eprint);
        let failed = judgements.iter().filter(|row| !row.verdict.passes(is_strict)).count();
        let total = counted(rows.len(), "row");
        output::eprint(format!("{total}: {} passed, {failed} failed\n", rows.len() - failed));
        Ok(if failed == 0 && uncovered.is_empty() { Exit::Fine } else { Exit::Findings })
    }

    fn rows(&self, project: &Project) -> Result<Vec<Row>, Error> {
        let configured = project.config.mutate.lists.iter().map(|list| project.root.join(list));
        let lists = if self.lists.is_empty() { configured.collect() } else { self.lists.clone() };
        if lists.is_empty() {
            let help = "name one, or put some under `lists` in muro-mutants.toml";
            return Err(Error::new("there is no list to judge").help(help));
        }
        Ok(lists.iter().map(|path| list::read(path)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The lists of `muro-mutants.toml` are judged in the project's books, as `cargo test` judges them.
    fn hosts<'a>(&self, member: &'a Member, given: &'a Settings) -> Result<Hosts<'a>, Error> {
        let project = &member.project;
        let books = || member.open(given).map(|run| run.books().collect());
        Ok(match (&self.scope.books[..], &self.lists[..]) {
            ([], []) => Hosts::among(project, books()?).or_alone(given),
            ([], _) => Hosts::among(project, Vec::new()).or_alone(given),
            _ => Hosts::among(project, books()?),
        })
    }
}

fn has_lists(member: &Member) -> bool {
    !member.project.config.mutate.lists.is_empty()
}
