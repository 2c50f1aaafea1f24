//! The kernel computes what an independent reckoning does, and nothing else.

use std::fmt::Write;

use fastrand::Rng;
use muro_core::Arena;
use muro_core::kernel::{Fault, Fuel, check};

use crate::generate::{Generator, Sample};
use crate::support::load_text;

/// Equations that hold and equations that do not, in one book.
#[derive(Default)]
struct Claims {
    text: String,
    count: usize,
    false_ones: Vec<String>,
}

impl Claims {
    fn add(&mut self, term: &str, value: &str, ty: &str, holds: bool) {
        self.count += 1;
        let name = format!("claim-{}", self.count);
        writeln!(self.text, "def {name} : evidence {{{term} ≡ {value} : {ty}}} := refl").unwrap();
        self.false_ones.extend((!holds).then_some(name));
    }

    /// Exactly the false ones must be refused, and as mismatches.
    fn verify(&self) {
        let arena = Arena::new();
        let book = load_text(&arena, &self.text).unwrap();
        let refusals = check(&arena, book.clone(), Fuel::default()).err().unwrap_or_default();
        for refusal in &refusals {
            let entry = book.entry(refusal.entry);
            let is_false = self.false_ones.iter().any(|name| name == entry.name);
            assert!(
                is_false && refusal.kind == Fault::Type,
                "{refusal:?}\n{}",
                &self.text[entry.span.range()]
            );
        }
        let refused: Vec<_> =
            refusals.iter().map(|refusal| book.entry(refusal.entry).name).collect();
        assert_eq!(refused, self.false_ones, "in\n{}", self.text);
    }
}

#[test]
fn closed_terms_reduce_to_their_constructors() {
    let (mut claimed, mut denied) = (0, 0);
    for seed in 0..60 {
        let mut generator = Generator::new(seed);
        let samples: Vec<_> = (0..10).filter_map(|_| generator.sample()).collect();
        let mut claims = Claims { text: generator.text, ..Claims::default() };
        for Sample { term, ty, value } in &samples {
            claims.add(term, value, ty, true);
            if let Some(other) =
                samples.iter().find(|other| other.ty == *ty && other.value != *value)
            {
                claims.add(term, &other.value, ty, false);
            }
        }
        claims.verify();
        claimed += samples.len();
        denied += claims.false_ones.len();
    }
    assert!(claimed > 500 && denied > 200, "only {claimed} true and {denied} false claims");
}

/// Claims about every word operation on random operands of one Rust type.
macro_rules! agrees_with_rust {
    ($test:ident, $rust:ty, $bits:ty, $ty:literal) => {
        #[test]
        fn $test() {
            let (mut rng, mut claims) = (Rng::with_seed(<$rust>::MAX as u64), Claims::default());
            let word = |value: $rust| format!("(to{} {})", $ty, value as $bits);
            let edges = [0, 1, 2, <$rust>::MIN, <$rust>::MAX, !0];
            let pairs = edges.iter().flat_map(|&a| edges.map(|b| (a, b)));
            let mut any = || rng.u64(..) as $rust >> rng.u32(..<$rust>::BITS);
            let random: Vec<_> = (0..40).map(|_| (any(), any())).collect();
            for (a, b) in pairs.chain(random) {
                let binary = |keyword| format!("{keyword} {} {}", word(a), word(b));
                let count = (b as $bits % 70) as u32;
                let sign = a >> (<$rust>::BITS - 1) >> 1;
                for (term, value) in [
                    (binary("addi"), a.wrapping_add(b)),
                    (binary("subi"), a.wrapping_sub(b)),
                    (binary("muli"), a.wrapping_mul(b)),
                    (binary("andi"), a & b),
                    (binary("ori"), a | b),
                    (binary("xori"), a ^ b),
                    (format!("noti {}", word(a)), !a),
                    (format!("shli {} {count}", word(a)), a.checked_shl(count).unwrap_or(0)),
                    (format!("shri {} {count}", word(a)), a.checked_shr(count).unwrap_or(sign)),
                    (format!("to{} {}", $ty, (a as $bits as u128) + (3 << 64)), a),
                ] {
                    claims.add(&term, &word(value), $ty, true);
                }
                claims.add(&binary("addi"), &word(a), $ty, b == 0);
                for (keyword, value) in [
                    ("addc", a.checked_add(b)),
                    ("subc", a.checked_sub(b)),
                    ("mulc", a.checked_mul(b)),
                    ("divi", a.checked_div(b)),
                    ("remi", a.checked_rem(b)),
                ] {
                    let value =
                        value.map_or("wnone".into(), |value| format!("wsome {}", word(value)));
                    claims.add(&binary(keyword), &value, concat!("Opt ", $ty), true);
                }
                for (keyword, holds) in [("eqi", a == b), ("lti", a < b), ("lei", a <= b)] {
                    claims.add(&binary(keyword), &format!("w{holds}"), "WBool", true);
                }
                let bits = u64::from(a as $bits);
                claims.add(&format!("toNat {}", word(a)), &bits.to_string(), "Nat", true);
                for (ty, cast) in [
                    ("U8", (bits as u8).into()),
                    ("U32", (bits as u32).into()),
                    ("U64", bits),
                    ("I64", bits),
                ] {
                    claims.add(
                        &format!("toNat as{ty} {}", word(a)),
                        &cast.to_string(),
                        "Nat",
                        true,
                    );
                }
            }
            claims.verify();
        }
    };
}

agrees_with_rust!(u8_agrees_with_rust, u8, u8, "U8");
agrees_with_rust!(u32_agrees_with_rust, u32, u32, "U32");
agrees_with_rust!(u64_agrees_with_rust, u64, u64, "U64");
agrees_with_rust!(i64_agrees_with_rust, i64, u64, "I64");
