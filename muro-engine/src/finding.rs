//! What to tell the user of a mutant, from stored results alone.

use muro_core::text::cut;

use crate::message::{Excerpt, Message};
use crate::record::{Discard, OracleVerdict, Record, SameBy, Search, Standing, Status};
use crate::results::{Access, BookInfo};
use crate::text::{abbreviate, command, counted, listed};

/// How much of a changed term, and of a witness, stands in a sentence.
const CHANGE_WIDTH: usize = 60;
const WITNESS_WIDTH: usize = 300;

/// The first half of a failure's message: the place, the change and the cause.
pub fn explanation(record: &Record, book: &BookInfo) -> Message {
    let account = is_long(record).then(|| format!("it became:\n{}", record.mutated));
    let mut message = Message::error(title(record));
    if let Some(source) = book.sources.get(&record.file) {
        let span = record.span.clone();
        let excerpt = Excerpt::located(&record.location, record.line, source.as_bytes(), span);
        message = message.at(excerpt.label(&change(record)));
    }
    let notes = account.into_iter().chain(witness_note(record)).chain(notes(record));
    notes.fold(message, Message::note)
}

/// The second half: what to do about it.
pub fn with_ways_out(mut message: Message, record: &Record, book: &BookInfo) -> Message {
    if let Some(evidence) = oracle_suggestion(record) {
        message = message.help(format!(
            "this evidence states the oracle's failing step, and kills the mutant:\n{evidence}"
        ));
    }
    if let Some(evidence) = &record.suggestion {
        let advice = "if your book's answer is right, add this evidence, which kills the mutant";
        message = message.help(format!("{advice}:\n{}", evidence.trim_end()));
    }
    if record.status == Status::OutOfFuel && !record.endless {
        message = message
            .help("give it more with `--fuel N`, `MURO_FUEL` or `fuel` in muro-mutants.toml");
    }
    let commands = commands(&[record], book).into_iter();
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
    match record.standing {
        Standing::Killed => "was killed: a statement is false of it",
        Standing::KilledByError | Standing::BrokenProof => {
            "only broke a proof: no statement was found false of it"
        }
        Standing::KilledByOracle => "was killed by an oracle, though not by the evidence",
        Standing::Survived | Standing::NoCoverage => {
            "survived: the book still checks with this change"
        }
        Standing::OutOfFuel if record.endless => "was not judged: checking it would never end",
        Standing::OutOfFuel => "was not judged: checking it ran out of fuel",
        Standing::KnownGap if record.status.is_survivor() => {
            "is a known gap: the book still checks with this change"
        }
        Standing::KnownGap => "is a known gap: no statement was found false of it",
        Standing::AcceptedSame => "is accepted as the same function",
        Standing::Equivalent if record.same.is_some() => "is the same function as the original",
        Standing::Equivalent => "is equivalent: it converts with the original",
        Standing::Discarded if record.discard == Some(Discard::Termination) => {
            "was discarded: it may not terminate"
        }
        Standing::Discarded => "was discarded: it is ill-typed",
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
    texts.iter().any(|text| text.contains('\n') || cut(text, CHANGE_WIDTH).is_some())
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
    let search = record.search.map(search_note);
    let same = record.same.as_ref().map(|same| {
        let means = match same.by {
            SameBy::Proof => "by a proof that the kernel checked",
            SameBy::Cases => "case by case",
            SameBy::Solver => "by the solver",
            SameBy::Unreachable => "from the arms that lead to it",
        };
        format!("shown {means}: {}", same.reason)
    });
    let counterexample = record.counterexample.as_ref().map(|found| {
        let [instance, claim] =
            [&found.instance, &found.claim].map(|term| abbreviate(term, WITNESS_WIDTH));
        format!("`{instance}` is false of the mutant, where it claims `{claim}`")
    });
    let rechecked = (!record.rechecked.is_empty())
        .then(|| format!("re-checked: {}", listed(&*record.rechecked)));
    let reason = record.accepted_reason.as_ref().map(|reason| format!("the ledger says: {reason}"));
    let uncompared =
        (record.standing == Standing::BrokenProof && record.witness.is_none()).then(|| {
            "it fails because nothing was compared: it may differ, and the broken statements may \
         hold of it by another proof"
                .to_owned()
        });
    let own = [same, search, cause(record), uncompared, counterexample, rechecked, reason];
    own.into_iter()
        .flatten()
        .chain(oracle_notes(record))
        .chain(record.suggestion_warning.clone())
        .collect()
}

/// What was tried on a mutant that is still undecided.
fn search_note(search: Search) -> String {
    let Search { inputs, reaching, prover, solver, exhaustive, .. } = search;
    if exhaustive {
        return format!("it is the same function: the two agree on every input ({inputs})");
    }
    let tried = counted(inputs as usize, "input");
    let searched = match reaching {
        _ if inputs == 0 => "no input could be built to tell the two apart".to_owned(),
        Some(0) => format!("no difference was found in {tried}, but none reaches the change"),
        Some(n) if !search.has_compared() => {
            format!("{n} of {tried} reached the change, but none gave two values to compare")
        }
        Some(n) => format!("no difference was found in {tried}, {n} of them reaching the change"),
        None => format!("no difference was found in {tried}"),
    };
    let others = match (prover, solver) {
        (true, true) => "; neither the prover nor the solver could decide it",
        (true, false) => "; the prover found no proof that they are the same",
        (false, true) => "; the solver could not decide it",
        (false, false) => "",
    };
    searched + others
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
        Status::Killed if record.broken().is_empty() => return None,
        Status::OutOfFuel if record.endless => {
            format!("a comparison in {} unfolds for ever", listed(&record.out_of_fuel))
        }
        Status::OutOfFuel if record.out_of_fuel.is_empty() => {
            format!("the fuel ran out in `{def}`")
        }
        Status::OutOfFuel => format!("the fuel ran out in {}", listed(&record.out_of_fuel)),
        Status::Killed | Status::KilledByError => {
            let killers = listed(record.broken().iter().map(|killer| &killer.name));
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
            format!("the change is reached, and not noticed, by {}", listed(&*record.reached_by))
        }
    })
}

/// The commands that may come next for mutants that share a way out, each after its purpose. The
/// best is the last.
pub fn commands(records: &[&Record], book: &BookInfo) -> Vec<(&'static str, String)> {
    let mut commands = Vec::new();
    let Some(record) = records.first().filter(|_| book.access != Access::InPlace) else {
        return commands;
    };
    // An id means the same under any operators and any cap.
    let flags =
        book.flags.chunks(2).filter(|flag| ["--fuel", "--ledger", "-p"].contains(&&*flag[0]));
    let flags: Vec<_> = flags.flatten().map(String::as_str).collect();
    let muro = |words: &[&str]| command([&["cargo", "muro"], words, &flags].concat());
    let open = records.iter().filter(|record| record.finding && record.accepted.is_none());
    if open.clone().next().is_some() {
        let mut words = vec!["accept"];
        match book.access {
            Access::Default => words.extend(open.map(|record| &*record.id)),
            _ => words.extend(open.map(|record| record.local_id()).chain(["--book", &book.path])),
        }
        let accept = muro(&words);
        if difference(record).is_none() {
            commands.push(("if it is the same function", format!("{accept} --same \"REASON\"")));
        }
        commands.push(("to leave the gap", format!("{accept} --gap \"REASON\"")));
    }
    if record.suggestion.is_some() && record.suggestion_warning.is_none() {
        let own = (record.local_id(), &book.path);
        let (id, path) = record.decided_in.as_ref().map_or(own, |other| (&other.id, &other.book));
        let suggest = muro(&["suggest", id, "--book", path]);
        commands.push(("to append that evidence", format!("{suggest} --write")));
    }
    commands
}
