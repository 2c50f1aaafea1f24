//! Making a failing input as small and as plain as it can be.

use super::Input;
use super::choices::simpler;
use super::token::Token;
use crate::primitive::{Prim, Width};

/// How many values of its own type within a value are tried in its place.
const INNER_VALUES: usize = 4;

/// Shrinks an input with at most so many tests. `test` builds a guide, and gives the input that
/// came of it if that still fails.
pub(crate) fn shrink(
    input: Input,
    tests: usize,
    test: &mut dyn FnMut(&Input) -> Option<Input>,
) -> Input {
    let mut shrinker = Shrinker { best: input, tests, test };
    loop {
        let before = shrinker.best.clone();
        shrinker.pass();
        if shrinker.best == before || shrinker.tests == 0 {
            return shrinker.best;
        }
    }
}

struct Shrinker<'t> {
    best: Input,
    tests: usize,
    test: &'t mut dyn FnMut(&Input) -> Option<Input>,
}

impl Shrinker<'_> {
    /// Keeps what comes of a guide if it fails and is no larger.
    fn attempt(&mut self, guide: &Input) -> bool {
        if self.tests == 0 || *guide == self.best {
            return false;
        }
        self.tests -= 1;
        let is_better = |input: &Input| *input != self.best && input.size() <= self.best.size();
        (self.test)(guide).filter(is_better).map(|input| self.best = input).is_some()
    }

    fn replace(&mut self, at: usize, value: &[Token]) -> bool {
        at < self.best.arguments.len() && self.attempt(&self.best.with(at, value))
    }

    /// Shapes first, since each that goes takes its literals with it.
    fn pass(&mut self) {
        for is_shape in [true, false] {
            let mut at = 0;
            while let Some(token) = self.best.arguments.get(at).cloned().filter(|_| self.tests > 0)
            {
                match token {
                    Token::Node(..) if is_shape => self.node(at),
                    Token::Text(Prim::String | Prim::Bytes, ref text) if is_shape => {
                        self.shorten(at, &token, text.to_vec());
                    }
                    Token::Text(Prim::String | Prim::Bytes, ref text) => {
                        self.make_plain(at, &token, text.to_vec());
                    }
                    Token::Recipe(choices) if is_shape => {
                        simpler(&choices).any(|it| self.replace(at, &[Token::Recipe(it.into())]));
                    }
                    Token::Number(width, number) if !is_shape => self.number(at, width, number),
                    _ => {}
                }
                at += 1;
            }
        }
        let Input { arguments, path } = self.best.clone();
        simpler(&path).any(|path| self.attempt(&Input { arguments: arguments.clone(), path }));
    }

    fn node(&mut self, at: usize) {
        while !self.replace(at, &[Token::Any]) && at < self.best.arguments.len() {
            let (input, data) = (self.best.clone(), self.best.arguments[at].data());
            let inside = at + 1..at + input.value(at).len();
            let inner: Vec<_> =
                inside.filter(|&it| data.is_some() && input.arguments[it].data() == data).collect();
            // The middle one first, which halves a long list.
            let middle = inner.get(inner.len() / 2).filter(|_| inner.len() > INNER_VALUES);
            let mut places = middle.into_iter().chain(inner.iter().take(INNER_VALUES));
            if !places.any(|&inner| self.replace(at, input.value(inner))) {
                return;
            }
        }
    }

    /// Looks for the failing number that is closest to zero, by bisection.
    fn number(&mut self, at: usize, width: Option<Width>, number: u64) {
        let is_negative = width == Some(Width::I64) && (number as i64) < 0;
        if is_negative && self.replace(at, &[Token::Number(width, number.wrapping_neg())]) {
            return;
        }
        let signed = |size: u64| if is_negative { size.wrapping_neg() } else { size };
        let mut fails = |size| self.replace(at, &[Token::Number(width, signed(size))]);
        let (mut passing, mut failing) = (2, signed(number));
        if (0..=passing).take_while(|&small| small < failing).any(&mut fails) {
            return;
        }
        // The count of digits first. A boundary is often a power of two, or the number itself.
        let mut digits = 2..failing.max(1).ilog2() + 1;
        while !digits.is_empty() {
            let middle = digits.start.midpoint(digits.end - 1);
            if 1 << middle == failing || fails(1 << middle) {
                (failing, digits.end) = (1 << middle, middle);
            } else {
                (passing, digits.start) = (1 << middle, middle + 1);
            }
        }
        if failing <= passing + 1 || !fails(failing - 1) {
            return;
        }
        failing -= 1;
        while failing > passing + 1 {
            let middle = passing.midpoint(failing);
            *(if fails(middle) { &mut failing } else { &mut passing }) = middle;
        }
    }

    fn shorten(&mut self, at: usize, token: &Token, mut text: Vec<u8>) {
        let (mut length, mut misses) = (text.len(), 0);
        while length > 0 {
            let mut start = 0;
            while start < text.len() && self.tests > 0 {
                let shorter = [&text[..start], &text[text.len().min(start + length)..]].concat();
                if self.replace(at, &[token.with_text(&shorter)]) {
                    (text, misses) = (shorter, 0);
                    continue;
                }
                (start, misses) = (start + length, misses + 1);
                // A long text that loses nothing is there for its length.
                if misses > 8 && text.len() > 32 {
                    return;
                }
            }
            length /= 2;
        }
    }

    /// Puts a letter or a digit for all copies of each other octet.
    fn make_plain(&mut self, at: usize, token: &Token, mut text: Vec<u8>) {
        let odd = text.iter().copied().filter(|octet| !octet.is_ascii_alphanumeric());
        for octet in super::constants::distinct(odd) {
            for plain in *b"a0" {
                let new: Vec<_> =
                    text.iter().map(|&it| if it == octet { plain } else { it }).collect();
                if self.replace(at, &[token.with_text(&new)]) {
                    text = new;
                    break;
                }
            }
        }
    }
}
