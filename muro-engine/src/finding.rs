//! What to tell the user of a mutant, from stored results alone.

use crate::message::{Excerpt, Message};
use crate::record::{OracleVerdict, Record, Search, Standing, Status};
use crate::results::{Access, BookInfo};
use crate::settings::Settings;
use crate::text::{abbreviate, command, counted, listed};

/// How much of a changed term, and of a witness, stands in a sentence.
const CHANGE_WIDTH: usize = 60;
const WITNESS_WIDTH: usize = 300;

/// Whether the mutant fails as a test, under its book's settings.
pub fn fails(record: &Record, settings: &Settings) -> bool {
    match record.standing() {
        Standing::KnownGap => settings.is_strict(),
        Standing::KilledByError => settings.requires_counterexample(),
        _ => record.is_finding(),
    }
}

/// The place, the change, the cause and the next step.
pub fn message(record: &Record, book: &BookInfo) -> Message {
    let became = is_long(record).then(|| format!("it became:\n{}", record.mutated));
    message_showing(became, record, book)
}

/// The same, with another account of the change as its first note.
pub fn message_showing(account: Option<String>, record: &Record, book: &BookInfo) -> Message {
    let mut message = Message::error(title(record));
    if let Some(source) = book.sources.get(&record.file) {
        let span = record.span.clone();
        let excerpt = Excerpt::located(&record.location, record.line, source.as_bytes(), span);
        message = message.at(excerpt.label(&change(record)));
    }
    let notes = account.into_iter().chain(witness_note(record)).chain(notes(record));
    message = notes.fold(message, Message::note);
    if let Some(evidence) = oracle_suggestion(record) {
        message = message.help(format!(
            "this evidence states the oracle's failing step, and kills the mutant:\n{evidence}"
        ));
    }
    if let Some(evidence) = &record.suggestion {
        let advice = "if your book's answer is right, add this evidence, which kills the mutant";
        message = message.help(format!("{advice}:\n{}", evidence.trim_end()));
    }
    if record.status == Status::OutOfFuel {
        message = message.help("give it more with `--fuel N`, `MURO_FUEL` or `fuel` in muro.toml");
    }
    let commands = commands(record, book).into_iter();
    commands.fold(message, |message, (purpose, line)| message.help(format!("{purpose}: {line}")))
}

/// The evidence that an oracle's kill suggests.
pub fn oracle_suggestion(record: &Record) -> Option<&str> {
    record.oracles.values().find_map(|verdict| verdict.suggestion.as_deref())
}

/// The verdict, in one sentence.
pub fn title(record: &Record) -> String {
    format!("mutant `{}` {}", record.id, verdict(record))
}

/// That sentence without its subject.
pub fn verdict(record: &Record) -> &'static str {
    match record.standing() {
        Standing::Killed => "was killed: a statement is false of it",
        Standing::KilledByError => "only broke a proof: no statement was shown false of it",
        Standing::KilledByOracle => "was killed by an oracle, though not by the evidence",
        Standing::Survived | Standing::NoCoverage => {
            "survived: the book still checks with this change"
        }
        Standing::OutOfFuel => "was not judged: checking it ran out of fuel",
        Standing::KnownGap => "is a known gap: the book still checks with this change",
        Standing::SameFunction => "is accepted as the same function",
        Standing::Equivalent => "is equivalent: it converts with the original",
        Standing::IllTyped => "was discarded: it is ill-typed",
        Standing::MayNotTerminate => "was discarded: it may not terminate",
    }
}

fn change(record: &Record) -> String {
    let Record { def, operator, original, mutated, .. } = record;
    if is_long(record) {
        format!("in `{def}`, this was changed ({operator})")
    } else {
        format!("in `{def}`, `{original}` became `{mutated}` ({operator})")
    }
}

fn is_long(record: &Record) -> bool {
    let texts = [&record.original, &record.mutated];
    texts.iter().any(|text| text.contains('\n') || text.chars().nth(CHANGE_WIDTH).is_some())
}

/// The witness, in one sentence.
pub fn witness_note(record: &Record) -> Option<String> {
    let witness = record.witness.as_ref()?;
    let [call, original, mutant] = [&witness.call, &witness.original, &witness.mutant]
        .map(|term| abbreviate(term, WITNESS_WIDTH));
    Some(format!("`{call}` is `{original}` in your book, but `{mutant}` in the mutant"))
}

/// What shows that the mutant is another function: a witness, or else an oracle's kill.
pub fn difference(record: &Record) -> Option<String> {
    let kill = record.oracles.iter().find(|(_, verdict)| verdict.killed);
    witness_note(record).or_else(|| kill.map(|(name, verdict)| oracle_note(name, verdict)))
}

/// The other facts, a sentence each.
pub fn notes(record: &Record) -> Vec<String> {
    let search = record.search.map(|Search { inputs, exhaustive }| match (inputs, exhaustive) {
        (_, true) => format!("it is the same function: the two agree on every input ({inputs})"),
        (0, false) => "no input could be built to tell the two apart".to_owned(),
        _ => format!("no difference was found in {}", counted(inputs as usize, "input")),
    });
    let counterexample = record.counterexample.as_ref().map(|found| {
        let [instance, claim] =
            [&found.instance, &found.claim].map(|term| abbreviate(term, WITNESS_WIDTH));
        format!("`{instance}` is false of the mutant, where it claims `{claim}`")
    });
    let rechecked = (!record.rechecked.is_empty())
        .then(|| format!("re-checked: {}", listed(&record.rechecked)));
    let reason = record.accepted_reason.as_ref().map(|reason| format!("the ledger says: {reason}"));
    let own = [search, cause(record), counterexample, rechecked, reason].into_iter().flatten();
    own.chain(oracle_notes(record)).collect()
}

/// What each oracle made of the mutant, a sentence each.
fn oracle_notes(record: &Record) -> impl Iterator<Item = String> {
    record.oracles.iter().map(|(name, verdict)| oracle_note(name, verdict))
}

fn oracle_note(name: &str, verdict: &OracleVerdict) -> String {
    let what = match (&verdict.failure, verdict.place()) {
        (Some(failure), Some(place)) => format!("kills it in {place}: {failure}"),
        (Some(failure), None) => format!("kills it: {failure}"),
        _ if verdict.undecided => {
            "gave no verdict: a replay ran out of fuel or did not compute".into()
        }
        _ if verdict.reached => "reaches the change, and does not notice it".into(),
        _ => "does not reach the change".into(),
    };
    format!("the oracle `{name}` {what}")
}

fn cause(record: &Record) -> Option<String> {
    let def = &record.def;
    Some(match record.status {
        Status::Equivalent | Status::Discarded => return None,
        Status::OutOfFuel if record.out_of_fuel.is_empty() => {
            format!("the fuel ran out in `{def}`")
        }
        Status::OutOfFuel => format!("the fuel ran out in {}", listed(&record.out_of_fuel)),
        Status::Killed | Status::KilledByError => {
            let killers = listed(record.killers().iter().map(|killer| &killer.name));
            match &record.killed_elsewhere {
                Some(other) => format!("the same change breaks {killers} in {}", other.book),
                None => format!("it breaks {killers}"),
            }
        }
        _ if record.rechecked.is_empty() => format!("no evidence depends on `{def}`"),
        Status::NoCoverage => match &record.nearest_test {
            Some(nearest) => format!("no evidence reaches the change; the nearest is `{nearest}`"),
            None => "no evidence reaches the change".to_owned(),
        },
        Status::Survived => {
            format!("the change is reached, and not noticed, by {}", listed(&record.reached_by))
        }
    })
}

/// The commands that may come next, each after its purpose.
pub fn commands(record: &Record, book: &BookInfo) -> Vec<(&'static str, String)> {
    let mut commands = Vec::new();
    if book.access == Access::InPlace {
        return commands;
    }
    if record.suggestion.is_some() {
        let words = ["cargo", "muro", "suggest", &book.path, "--only", &record.def];
        let flags = book.flags.iter().map(String::as_str);
        commands.push(("to append it", command(words.into_iter().chain(flags).chain(["--write"]))));
    }
    if record.status.is_survivor() && record.accepted.is_none() {
        let mut words = match book.access {
            Access::Default => vec!["cargo", "muro", "accept", &record.id],
            _ => vec!["cargo", "muro", "accept", record.local_id(), "--book", &book.path],
        };
        // An id means the same under any operators and any cap.
        let flags = book.flags.chunks(2).filter(|flag| ["--fuel", "--ledger"].contains(&&*flag[0]));
        words.extend(flags.flatten().map(String::as_str));
        let accept = command(words);
        if difference(record).is_none() {
            commands.push(("if it is the same function", format!("{accept} --same \"REASON\"")));
        }
        if !record.search.is_some_and(|search| search.exhaustive) {
            commands.push(("to leave the gap", format!("{accept} --gap \"REASON\"")));
        }
    }
    commands
}
