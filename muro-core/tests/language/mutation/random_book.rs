//! Well-typed books in a careless mix of sugar, parentheses, comments and line ends.

use fastrand::Rng;

const HEAD: &str = "\
data List (A : Type) : Type where
  nil : List A
  cons : A → List A → List A
data Side : Type where
  left : Side
  right : Side
def size : run List Nat → Nat := λ (xs : List Nat) → 0
def f : run Π (+a : Nat) → Π (+s : Side) → Π (+p : Nat × Nat) → Π (+xs : List Nat) → Nat :=
  λ (+a : Nat) → λ (+s : Side) → λ (+p : Nat × Nat) → λ (+xs : List Nat) → ";

/// How tightly a form holds together: an atom, an application, or one that runs to the right.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Hold {
    Atom,
    Spine,
    Open,
}

/// In these forms `#N`, `#L` and `#W` are a number, a list and a word; a digit after one is its
/// loosest [`Hold`] without parentheses.
const NUMBERS: &[(&str, Hold)] = &[
    ("a", Hold::Atom),
    ("0", Hold::Atom),
    ("7", Hold::Atom),
    ("fst p", Hold::Atom),
    ("snd (#N2, #N2)", Hold::Atom),
    ("suc(#N2)", Hold::Atom),
    ("suc #N0", Hold::Atom),
    ("toNat #W0", Hold::Atom),
    ("plus #N0 #N0", Hold::Spine),
    ("(plus #N0) #N0", Hold::Spine),
    ("pred(#N2)", Hold::Spine),
    ("size #L0", Hold::Spine),
    ("(λ (+b : Nat) → plus b #N0) #N0", Hold::Spine),
    ("let (x, y) = p in #N2", Hold::Open),
    ("match #N1 motive (λ _ → Nat) | 0 => #N1 | suc k => #N2", Hold::Open),
    ("match s motive (λ _ → Nat) | left => #N1 | right => #N2", Hold::Open),
    ("match lti #W0 #W0 motive (lam _ -> Nat) | wtrue => #N1 | wfalse => #N2", Hold::Open),
];
const LISTS: &[(&str, Hold)] = &[
    ("xs", Hold::Atom),
    ("[]", Hold::Atom),
    ("nil", Hold::Atom),
    ("cons #N0 #L0", Hold::Spine),
    ("#N1 :: #L2", Hold::Open),
    ("match s motive (λ _ → List Nat) | left => #L1 | right => #L2", Hold::Open),
];
const WORDS: &[(&str, Hold)] = &[
    ("toU8 0", Hold::Atom),
    ("toU8 255", Hold::Atom),
    ("toU8 a", Hold::Atom),
    ("subi #W0 #W0", Hold::Atom),
    ("noti #W0", Hold::Atom),
];
/// Each list of forms begins with this many leaves.
const LEAVES: usize = 3;

pub fn random_book(seed: u64) -> String {
    let mut text = HEAD.to_owned();
    write_term(&mut Rng::with_seed(seed), &mut text, NUMBERS, Hold::Open, 4);
    text + "\ndef last : run Nat := 0\n"
}

fn write_term(rng: &mut Rng, text: &mut String, forms: &[(&str, Hold)], room: Hold, depth: u32) {
    let (form, hold) = forms[rng.usize(..if depth == 0 { LEAVES } else { forms.len() })];
    let (open, close) = if hold > room || rng.u8(..8) == 0 { ("(", ")") } else { ("", "") };
    *text += open;
    let mut letters = form.chars();
    while let Some(letter) = letters.next() {
        match letter {
            ' ' => *text += rng.choice([" ", " ", " ", " ", "\t", "\r\n  ", " -- (\n"]).unwrap(),
            '#' => {
                let forms = [NUMBERS, LISTS, WORDS]["NLW".find(letters.next().unwrap()).unwrap()];
                let room = [Hold::Atom, Hold::Spine, Hold::Open]
                    ["012".find(letters.next().unwrap()).unwrap()];
                write_term(rng, text, forms, room, depth - 1);
            }
            _ => text.push(letter),
        }
    }
    *text += close;
}
