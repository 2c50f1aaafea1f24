//! The Informal Trace Format, as Apalache's ADR-015 defines it.

use std::fmt;

use muro_core::call::Value;
use muro_core::limits::NUMERAL_DIGITS;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::text::abbreviate;

/// Names with their values, sorted by name.
pub(super) type Fields = Vec<(String, Value)>;

#[derive(Deserialize)]
#[serde(expecting = "an object with `vars` and `states`")]
pub(super) struct File {
    /// The constants, which only the first state has to set.
    #[serde(default)]
    pub params: Vec<String>,
    pub vars: Vec<String>,
    pub states: Vec<State>,
    /// The state to which the last one leads back.
    #[serde(rename = "loop")]
    pub loop_start: Option<usize>,
}

pub(super) struct State(pub Fields);

struct Expression(Value);

pub(super) fn field<'f>(fields: &'f [(String, Value)], name: &str) -> Option<&'f Value> {
    fields.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok().map(|at| &fields[at].1)
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(StateVisitor)
    }
}

struct StateVisitor;

impl<'de> Visitor<'de> for StateVisitor {
    type Value = State;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a state, which is an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<State, A::Error> {
        let first = map.next_key()?;
        fields(first, map).map(State)
    }
}

/// The rest of an object whose first key has been read.
fn fields<'de, A: MapAccess<'de>>(mut key: Option<String>, mut map: A) -> Result<Fields, A::Error> {
    let mut fields = Fields::new();
    while let Some(name) = key {
        if name == "#meta" {
            map.next_value::<IgnoredAny>()?;
        } else if name.starts_with('#') {
            return Err(Error::custom(format!("unexpected key `{}`", abbreviate(&name, 40))));
        } else {
            fields.push((name, map.next_value::<Expression>()?.0));
        }
        key = map.next_key()?;
    }
    fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    fields.shrink_to_fit();
    match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(twice) => Err(Error::custom(format!("`{}` is given twice", twice[0].0))),
        None => Ok(fields),
    }
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ExpressionVisitor).map(Self)
    }
}

struct ExpressionVisitor;

impl<'de> Visitor<'de> for ExpressionVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an ITF expression")
    }

    fn visit_bool<E>(self, holds: bool) -> Result<Value, E> {
        Ok(holds.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Value, E> {
        Err(E::custom(r##"ITF has only integers, and a large one is written {"#bigint": "…"}"##))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(Expression(element)) = list.next_element()? {
            elements.push(element);
        }
        Ok(Value::List(elements))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let values =
            |list: Vec<Expression>| list.into_iter().map(|each| each.0).collect::<Vec<_>>();
        let key: Option<String> = map.next_key()?;
        let value = match key.as_deref() {
            Some("#bigint") => Value::decimal(&map.next_value::<String>()?).ok_or_else(|| {
                Error::custom(format!("a `#bigint` is a sign and up to {NUMERAL_DIGITS} digits"))
            })?,
            Some("#tup") => Value::Tuple(values(map.next_value()?)),
            Some("#set") => Value::Set(sorted(values(map.next_value()?))),
            Some("#map") => {
                let entries: Vec<(Expression, Expression)> = map.next_value()?;
                Value::Map(sorted(entries.into_iter().map(|(key, to)| (key.0, to.0)).collect()))
            }
            Some("#unserializable") => Value::unserializable(map.next_value()?),
            _ => return fields(key, map).map(record_or_variant),
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => {
                Err(Error::custom(format!("`{}` must be the only key", key.unwrap_or_default())))
            }
            None => Ok(value),
        }
    }
}

/// Tools write the elements of a set in any order.
fn sorted<T: Ord>(mut elements: Vec<T>) -> Vec<T> {
    elements.sort_unstable();
    elements.dedup();
    elements
}

/// A variant is written as a record of a `tag` and a `value`. Where the type that is expected has
/// just those fields, it is read as that record after all.
fn record_or_variant(mut fields: Fields) -> Value {
    let (tag, payload) = match &mut fields[..] {
        [(key, Value::String(tag))] if key == "tag" => (std::mem::take(tag), None),
        [(key, Value::String(tag)), (other, _)] if key == "tag" && other == "value" => {
            (std::mem::take(tag), fields.pop().map(|(_, payload)| payload))
        }
        _ => return Value::Record(fields),
    };
    match payload {
        Some(_) if tag == "Some" => payload.into(),
        Some(payload) if !payload.is_unit() => Value::Constructor(tag, vec![payload]),
        _ if tag == "None" => Value::Option(None),
        _ => Value::Constructor(tag, Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use crate::oracle::{Trace, Value};

    fn decoded(expression: &str) -> String {
        let text = format!(r#"{{"vars": ["x"], "states": [{{"x": {expression}}}]}}"#);
        let trace = Trace::parse("t", &text).map_err(|error| error.to_string());
        trace.map_or_else(
            |error| error,
            |trace| trace.steps[0].get::<Value>("x").unwrap().to_string(),
        )
    }

    #[test]
    fn every_form_of_expression_is_read() {
        for (expression, value) in [
            (r#"[true, "é", -7]"#, r#"[true, "é", -7]"#),
            (r##"{"#bigint": "-1000000000000000000000000"}"##, "-1000000000000000000000000"),
            (r##"{"#tup": [1, {"#tup": [2, 3]}]}"##, "(1, (2, 3))"),
            (r##"{"#set": [10, {"#bigint": "9"}]}"##, "Set(9, 10)"),
            (r##"{"#map": [["b", 1], ["a", 2]]}"##, r#"Map("a" -> 2, "b" -> 1)"#),
            (r#"{"b": 1, "a": {}}"#, "{a: {}, b: 1}"),
            (r#"{"value": 4, "tag": "Busy"}"#, "Busy 4"),
            (r##"[{"tag": "Idle", "value": {"#tup": []}}, {"tag": "Idle"}]"##, "[Idle, Idle]"),
            (r#"[{"tag": "Some", "value": 4}, {"tag": "None", "value": {}}]"#, "[Some(4), None]"),
            (r#"{"tag": "Idle", "value": "U_OF_UNIT"}"#, "Idle"),
            (r#"{"tag": "None", "value": {"tag": "UNIT"}}"#, "None"),
            (r#"{"tag": 1, "value": 4}"#, "{tag: 1, value: 4}"),
            (r##"{"#unserializable": "Int"}"##, r#"#unserializable "Int""#),
        ] {
            assert_eq!(decoded(expression), value);
        }
    }

    #[test]
    fn what_is_not_an_expression_is_refused_with_its_place() {
        let (deep, long) =
            ("[".repeat(100_000), format!(r##"{{"#bigint": "{}"}}"##, "9".repeat(5001)));
        for (expression, cause) in [
            ("1.5", "only integers"),
            ("100000000000000000000", "#bigint"),
            ("null", "expected an ITF expression"),
            (r##"{"#bigint": "1_0"}"##, "digits"),
            (r##"{"#bigint": ""}"##, "digits"),
            (&long, "5000 digits"),
            (r##"{"#set": [], "a": 1}"##, "`#set` must be the only key"),
            (r##"{"#bag": []}"##, "unexpected key `#bag`"),
            (r##"{"#map": [[1]]}"##, "length 1"),
            (r#"{"a": 1, "a": 2}"#, "`a` is given twice"),
            (&deep, "recursion limit"),
        ] {
            let error = decoded(expression);
            assert!(error.starts_with("error: t:1:") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_constant_holds_in_every_state_and_a_loop_starts_in_one() {
        let trace = |start| {
            let states = r#""states": [{"N": 2, "v": 0}, {"v": 1}]"#;
            Trace::parse(
                "t",
                &format!(r#"{{"params": ["N"], "vars": ["v"], {states}, "loop": {start}}}"#),
            )
        };
        assert_eq!(trace(1).unwrap().steps[1].get("N"), Ok(2));
        assert!(trace(2).unwrap_err().to_string().contains("`loop` is 2, but the last state is 1"));
    }

    #[test]
    fn a_record_or_a_variant_is_read_as_a_rust_type() {
        #[derive(serde::Deserialize, PartialEq, Debug)]
        struct Cell {
            tag: String,
            value: u8,
        }
        #[derive(serde::Deserialize, PartialEq, Debug)]
        enum Job {
            Idle,
            Busy { job_id: u8 },
            Moved(u8, u8),
        }
        let text = r##"{"vars": [], "states": [{"cell": {"tag": "x", "value": 1}, "jobs": [
            {"tag": "Idle", "value": "U_OF_UNIT"}, {"tag": "Busy", "value": {"jobId": 2, "more": 0}},
            {"tag": "Moved", "value": {"#tup": [3, 4]}}]}]}"##;
        let step = &Trace::parse("t", text).unwrap().steps[0];
        assert_eq!(step.get("cell"), Ok(Cell { tag: "x".into(), value: 1 }));
        assert_eq!(step.get("jobs"), Ok([Job::Idle, Job::Busy { job_id: 2 }, Job::Moved(3, 4)]));
    }

    #[test]
    fn picks_are_unwrapped_and_metadata_is_passed_over() {
        let text = r##"{"#meta": {"x": null}, "params": ["N"], "vars": ["m::v"], "loop": 0, "states": [
            {"#meta": {"at": 0.5}, "N": 2, "m::v": 1, "mbt::actionTaken": "go", "mbt::nondetPicks": {
                "made": {"tag": "Some", "value": {"tag": "None", "value": {"#tup": []}}},
                "unmade": {"tag": "None", "value": {"#tup": []}}}}]}"##;
        let step = &Trace::parse("t", text).unwrap().steps[0];
        assert_eq!((step.action(), step.get("v"), step.get("N")), (Some("go"), Ok(1), Ok(2)));
        assert_eq!(step.pick("made"), Ok(None::<u8>));
        assert!(step.pick::<Value>("unmade").is_err());
    }
}
