//! Inputs that are close to another. An edit knows no types: the builder mends what does not fit.

use std::iter::from_fn;
use std::ops::Range;

use fastrand::Rng;

use super::choices::edited;
use super::constants::LONGEST_TEXT;
use super::pools::other_case;
use super::token::{Token, first, numbers, take};
use super::{Constants, Generator, Input};
use crate::book::EntryId;
use crate::kernel::program::Program;
use crate::kernel::term::Form;
use crate::primitive::{Prim, Width};

/// The most that a part is repeated.
const REPEATS: u64 = 300;
/// The most tokens that an edit may leave.
const MOST_TOKENS: usize = 2048;

/// Edits the inputs of one entry.
#[derive(Clone, Copy)]
pub(crate) struct Editor<'g> {
    program: &'g Program<'g>,
    constants: &'g Constants,
}

impl Generator<'_> {
    pub fn editor(&self, near: EntryId) -> Editor<'_> {
        Editor { program: &self.checked.program, constants: self.constants(near) }
    }
}

impl Editor<'_> {
    /// The input with one token set to one of its options, unless there are fewer.
    pub fn option(self, input: &Input, at: usize, option: usize) -> Option<Input> {
        let token = match input.arguments[at] {
            Token::Number(width, _) => {
                Token::Number(width, *self.constants.numbers(width).get(option)?)
            }
            Token::Node(Form::Constructor(_, data), _) => {
                self.program.data(data).constructors.get(option)?;
                Token::Node(Form::Constructor(option as u16, data), 0)
            }
            Token::Node(Form::Prim(Prim::WTrue | Prim::WFalse), _) => {
                Token::Node(Form::Prim(*[Prim::WFalse, Prim::WTrue].get(option)?), 0)
            }
            ref token @ Token::Text(Prim::String | Prim::Bytes, ref text) => {
                let piece = self.constants.pieces().get(option / 3)?;
                let octet = self.constants.octets().get(option / 3);
                token.with_text(&match (option % 3, octet) {
                    _ if option == 2 => other_case(text),
                    (0, _) => piece.clone(),
                    // One more field, if the octet is a separator.
                    (1, Some(&octet)) => [text, &[octet, b'a'][..]].concat(),
                    (1, None) => [&piece[..], text].concat(),
                    _ => [text, &piece[..]].concat(),
                })
            }
            _ => return None,
        };
        Some(input.with(at, &[token]))
    }

    /// The input with the arguments of a call of something else, where they are of the same sort.
    pub fn transplant<'i>(input: &'i Input, donor: &'i Input) -> Input {
        let values = |mut tokens: &'i [Token]| {
            from_fn(move || Some(take(&mut tokens)).filter(|it| !it.is_empty()))
        };
        let is_alike = |a: &Token, b: &Token| match (a, b) {
            (Token::Number(a, _), Token::Number(b, _)) => a == b,
            (Token::Text(a, _), Token::Text(b, _)) => a == b,
            _ => a.data().is_some() && a.data() == b.data(),
        };
        let mut offered = Vec::from_iter(values(&donor.arguments[..]));
        let arguments = values(&input.arguments[..]).flat_map(|own| {
            let at = offered.iter().position(|other| is_alike(&own[0], &other[0]));
            at.map_or(own, |at| offered.remove(at))
        });
        Input { arguments: arguments.cloned().collect(), path: input.path.clone() }
    }

    /// An input that is a few edits away, some of which may take parts from `donor`. What is left
    /// open in it should be built at random.
    pub fn edit(self, input: &Input, donor: &Input, random: &mut Rng) -> Input {
        let mut input = self.edit_once(input, donor, random);
        while random.u8(..5) < 2 {
            input = self.edit_once(&input, donor, random);
        }
        input
    }

    fn edit_once(self, input: &Input, donor: &Input, random: &mut Rng) -> Input {
        let tokens = &input.arguments;
        if tokens.is_empty() || !input.path.is_empty() && random.u8(..3) == 0 {
            return Input { arguments: tokens.clone(), path: edited(&input.path, random) };
        }
        // There is more to change in a text than in any other token.
        let texts = (0..tokens.len()).filter(|&at| tokens[at].text().is_some());
        let text = pick(texts, random).filter(|_| random.bool());
        let at = text.unwrap_or_else(|| random.usize(..tokens.len()));
        let value = match &tokens[at] {
            &Token::Number(width, number) => {
                vec![Token::Number(width, self.number(width, number, tokens, random))]
            }
            token @ Token::Text(Prim::String | Prim::Bytes, text) => {
                vec![token.with_text(&self.text(text, donor, random))]
            }
            Token::Recipe(choices) => vec![Token::Recipe(edited(choices, random).into())],
            &Token::Node(Form::Constructor(_, data), _) => {
                self.data(data, input, at, donor, random)
            }
            _ => vec![Token::Any],
        };
        if tokens.len() + value.len() > MOST_TOKENS {
            input.clone()
        } else {
            input.with(at, &value)
        }
    }

    fn number(self, width: Option<Width>, number: u64, all: &[Token], random: &mut Rng) -> u64 {
        let pool = self.constants.numbers(width);
        let others = numbers(all, width);
        match (random.u8(..8), width) {
            (0, _) => number.wrapping_add(1),
            (1, _) => number.saturating_sub(1),
            (2, _) => pick(others, random).unwrap_or(0).saturating_add_signed(random.i64(-1..=1)),
            (3, Some(width)) => number ^ 1 << random.u32(..width.bits()),
            (4, Some(_)) if random.bool() => random.u64(..) >> random.u32(..64),
            (4, Some(_)) => self.constants.boundary(width, random),
            (3..=5, _) => random.u64(..6),
            _ => pool[early(pool.len(), random)],
        }
    }

    /// How often to repeat something: a few times, or about as often as a constant says.
    fn count(self, random: &mut Rng) -> usize {
        let count =
            Some(self.constants.boundary(None, random)).filter(|it| (2..=REPEATS).contains(it));
        count.filter(|_| random.bool()).map_or_else(|| random.usize(2..=4), |it| it as usize)
    }

    fn text(self, text: &[u8], donor: &Input, random: &mut Rng) -> Vec<u8> {
        let (pieces, octets) = (self.constants.pieces(), self.constants.octets());
        let piece = pieces[early(pieces.len(), random)].clone();
        let octet = octets[random.usize(..octets.len())];
        let at = [0, text.len()].get(random.usize(..8)).copied();
        let at = at.unwrap_or_else(|| random.usize(..=text.len()));
        let one = at..text.len().min(at + 1);
        let few = at..text.len().min(at + random.usize(1..=4));
        let (old, new): (Range<usize>, Vec<u8>) = match random.u8(..16) {
            0 | 1 => (at..at, piece),
            2 | 3 => (at..at, vec![octet]),
            4 => (one, vec![octet]),
            5 => (one, vec![octet.wrapping_add_signed(random.i8(-1..=1))]),
            6 => (one, vec![random.u8(..)]),
            7 => (one.clone(), text[one].iter().map(|it| it ^ 1 << random.u8(..8)).collect()),
            8 => (few, Vec::new()),
            9 => (if random.bool() { at..text.len() } else { 0..at }, Vec::new()),
            10 => (word(text, at), if random.u8(..3) == 0 { Vec::new() } else { piece }),
            11 => {
                let part = if random.bool() { word(text, at) } else { 0..text.len() };
                (part.clone(), other_case(&text[part]))
            }
            12 => (few.clone(), text[few].repeat(self.count(random))),
            13 => {
                let field = word(text, at).start..text.len().min(word(text, at).end + 1);
                (field.clone(), text[field].repeat(self.count(random)))
            }
            _ => {
                let other = pick(donor.arguments.iter().filter_map(Token::text), random);
                let other = other.unwrap_or(text);
                (at..text.len(), other[random.usize(..=other.len())..].to_vec())
            }
        };
        let mut text = [&text[..old.start], &new, &text[old.end..]].concat();
        text.truncate(LONGEST_TEXT);
        text
    }

    /// Another value for one of a data type.
    fn data(
        self,
        id: EntryId,
        input: &Input,
        at: usize,
        donor: &Input,
        random: &mut Rng,
    ) -> Vec<Token> {
        let value = input.value(at);
        let part_of = |tokens: &[Token], from: usize, random: &mut Rng| {
            pick((from..tokens.len()).filter(|&at| tokens[at].data() == Some(id)), random)
        };
        let copied = |tokens: &[Token], random: &mut Rng| {
            part_of(tokens, 0, random).map(|at| first(&tokens[at..]).to_vec())
        };
        let edited = match random.u8(..8) {
            0 => part_of(value, 1, random).map(|inner| first(&value[inner..]).to_vec()),
            1 => part_of(value, 1, random).map(|inner| {
                let (front, back) = value.split_at(inner);
                let (middle, back) = back.split_at(first(back).len());
                let times = self.count(random).min(1 + MOST_TOKENS / value.len());
                [vec![front; times], vec![middle], vec![back; times]].concat().concat()
            }),
            2 => copied(&input.arguments, random),
            3 => copied(&donor.arguments, random),
            4 => random.choice(&self.constants.data).and_then(|data| copied(data, random)),
            5 | 6 => self.wrapped(id, value, random),
            _ => None,
        };
        edited.unwrap_or_else(|| vec![Token::Any])
    }

    /// The value as a field of some constructor of its own type, or its fields under another one.
    fn wrapped(self, id: EntryId, value: &[Token], random: &mut Rng) -> Option<Vec<Token>> {
        let constructors = self.program.data(id).constructors;
        let at = random.usize(..constructors.len());
        let head = Form::Constructor(at as u16, id);
        let fields = constructors[at].ty.leading(Form::Pi).enumerate();
        let recursive = fields.filter(|(_, pi)| pi.parts[0].spine().0.form == Form::Data(id));
        let Some((before, _)) = pick(Vec::from_iter(recursive).into_iter(), random) else {
            let Token::Node(_, fields) = value[0] else { return None };
            let fields = fields.min(constructors[at].fields as u32);
            let kept = [&[Token::Node(head, fields)], &value[1..]].concat();
            return Some(first(&kept).to_vec());
        };
        Some(
            [&[Token::Node(head, before as u32 + 1)], &vec![Token::Any; before][..], value]
                .concat(),
        )
    }
}

pub(super) fn pick<T>(mut items: impl Iterator<Item = T> + Clone, random: &mut Rng) -> Option<T> {
    let count = items.clone().count();
    items.nth(random.usize(..count.max(1)))
}

/// A place in a list, more often an early one.
fn early(length: usize, random: &mut Rng) -> usize {
    let bound = [8, 24, 64, length][random.usize(..4)];
    random.usize(..bound.min(length))
}

/// The run of letters and digits around a place.
fn word(text: &[u8], at: usize) -> Range<usize> {
    let is_letter = |octet: &&u8| octet.is_ascii_alphanumeric();
    at - text[..at].iter().rev().take_while(is_letter).count()
        ..at + text[at..].iter().take_while(is_letter).count()
}
