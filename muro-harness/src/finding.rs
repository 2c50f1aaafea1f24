//! What to tell the user of a mutant that needs attention.

use crate::message::{Excerpt, Message};
use crate::record::{Accepted, Record, Search, Status};
use crate::results::{Access, BookInfo};
use crate::text::{abbreviate, command, counted, listed};

/// How much of a changed term, and of a witness, stands in a sentence.
const CHANGE_WIDTH: usize = 60;
const WITNESS_WIDTH: usize = 300;

/// The place, the change, the cause and the next step, from stored results alone.
///
/// It is for survivors, kills that only broke a proof, and mutants that ran out of fuel.
pub fn message(record: &Record, book: &BookInfo) -> Message {
    let mut message = Message::error(title(record));
    if let Some(source) = book.sources.get(&record.file) {
        let span = record.span.clone();
        let excerpt = Excerpt::located(&record.location, record.line, source.as_bytes(), span);
        message = message.at(excerpt.label(&change(record)));
    }
    let message = notes(record).into_iter().flatten().fold(message, Message::note);
    next_steps(record, book).into_iter().flatten().fold(message, Message::help)
}

fn title(record: &Record) -> String {
    let what = match (record.status, record.accepted) {
        (Status::OutOfFuel, _) => "was not judged: checking it ran out of fuel",
        (Status::KilledByError, _) => "only broke a proof: no statement was shown false of it",
        (_, Some(Accepted::Gap)) => "is a known gap: the book still checks with this change",
        _ => "survived: the book still checks with this change",
    };
    format!("mutant `{}` {what}", record.id)
}

fn change(record: &Record) -> String {
    let Record { def, operator, .. } = record;
    let [old, new] = [&record.original, &record.mutated].map(|text| abbreviate(text, CHANGE_WIDTH));
    if is_long(record) {
        format!("in `{def}`, this was changed by {operator}")
    } else {
        format!("in `{def}`, `{old}` became `{new}` ({operator})")
    }
}

fn is_long(record: &Record) -> bool {
    let texts = [&record.original, &record.mutated];
    texts.iter().any(|text| text.contains('\n') || text.chars().nth(CHANGE_WIDTH).is_some())
}

fn notes(record: &Record) -> [Option<String>; 5] {
    let whole_change = is_long(record).then(|| format!("it became:\n{}", record.mutated));
    let witness = record.witness.as_ref().map(|witness| {
        let [call, original, mutant] = [&witness.call, &witness.original, &witness.mutant]
            .map(|term| abbreviate(term, WITNESS_WIDTH));
        format!("`{call}` is `{original}` in your book, but `{mutant}` in the mutant")
    });
    let search = record.search.map(|Search { inputs, exhaustive }| match (inputs, exhaustive) {
        (_, true) => format!("it is the same function: the two agree on every input ({inputs})"),
        (0, false) => "no input could be built to tell the two apart".to_owned(),
        _ => format!("no difference was found in {}", counted(inputs as usize, "input")),
    });
    let reason = record.accepted_reason.as_ref().map(|reason| format!("the ledger says: {reason}"));
    [whole_change, witness, search, Some(cause(record)), reason]
}

fn cause(record: &Record) -> String {
    let (def, rechecked) = (&record.def, listed(&record.rechecked));
    match record.status {
        Status::OutOfFuel if record.out_of_fuel.is_empty() => {
            format!("the fuel ran out in `{def}`")
        }
        Status::OutOfFuel => format!("the fuel ran out in {}", listed(&record.out_of_fuel)),
        Status::Killed | Status::KilledByError => {
            format!("it breaks {}", listed(record.killers().iter().map(|killer| &killer.name)))
        }
        _ if record.rechecked.is_empty() => format!("no evidence depends on `{def}`"),
        Status::NoCoverage => match &record.nearest_test {
            Some(nearest) => format!(
                "no evidence reaches the change; the nearest is `{nearest}`\nre-checked: {rechecked}"
            ),
            None => format!("no evidence reaches the change\nre-checked: {rechecked}"),
        },
        _ => format!(
            "the change is reached by {}, and not noticed\nre-checked: {rechecked}",
            listed(&record.reached_by)
        ),
    }
}

fn next_steps(record: &Record, book: &BookInfo) -> [Option<String>; 4] {
    let by_command = book.access != Access::InPlace;
    let suggestion = record.suggestion.as_ref().map(|text| {
        format!("if your book's answer is the right one, add this evidence, which kills the mutant:\n{}", text.trim_end())
    });
    let append = (by_command && suggestion.is_some()).then(|| {
        let words = ["cargo", "muro", "suggest", &book.path, "--only", &record.def];
        let flags = book.flags.iter().map(String::as_str);
        format!("to append it: {} --write", command(words.into_iter().chain(flags)))
    });
    let is_open = record.status.is_survivor() && record.accepted.is_none();
    let accept = (by_command && is_open).then(|| accept(record, book));
    let refuel = (record.status == Status::OutOfFuel)
        .then(|| "give it more with `--fuel N`, `MURO_FUEL` or `fuel` in muro.toml".to_owned());
    [suggestion, append, accept, refuel]
}

fn accept(record: &Record, book: &BookInfo) -> String {
    let accept = match book.access {
        Access::Default => command(["cargo", "muro", "accept", &record.id]),
        _ => command(["cargo", "muro", "accept", record.local_id(), "--book", &book.path]),
    };
    let gap = format!("to leave the gap: {accept} --gap \"REASON\"");
    let same = format!("{accept} --same \"REASON\"");
    match (&record.witness, record.search) {
        (Some(_), _) => gap,
        (None, Some(Search { exhaustive: true, .. })) => format!("to accept it: {same}"),
        (None, _) => format!("if it is the same function: {same}\n{gap}"),
    }
}
