//! Random books that check, with words, texts, folds, data, recursion and streams.

use fastrand::Rng;

const HEAD: &str = "\
import \"std:maybe.muro\"
data Mode : Type where
  idle : Mode
  busy : Mode
  done : Mode
data Row : Type where
  stop : Row
  cell : Π (+x : U8) → Π (+more : Row) → Row
data Tally : Type where
  tally : Π (+m : Mode) → Π (+k : U64) → Tally
def mode : run Mode → Mode := λ (m : Mode) → m
def row : run Row → Row := λ (r : Row) → r
def kept : run Tally → Tally := λ (t : Tally) → t
def both : run WBool → WBool → WBool :=
  λ (p : WBool) → λ (q : WBool) → match p motive (λ _ → WBool) | wtrue => q | wfalse => wfalse
def total : run Row → U8 :=
  λ (r : Row) → match r motive (λ _ → U8) | stop => toU8 0 | cell x more => addi x (total more)
def counted : run Tally → U64 := λ (t : Tally) → match t motive (λ _ → U64) | tally m k => k
";

/// The variables that every term may use, and their binders.
const VARIABLES: &str = "(+a : U8) (+w : U64) (+i : I64) (+s : Slice) (+m : Mode) (+r : Row)";

/// The forms of each sort, its leaves first. `#` and a letter is a term of that sort. Binders hide
/// the variables of the same name, so every leaf is always in scope.
#[rustfmt::skip]
const SORTS: &[(char, &str, usize, &[&str])] = &[
    ('B', "U8", 4, &[
        "a", "toU8 0", "toU8 1", "toU8 97", "addi #B #B", "subi #B #B", "muli #B #B", "andi #B #B",
        "ori #B #B", "xori #B #B", "noti #B", "shri #B 4", "shli #B 7", "asU8 #W", "total #R",
        "match sliceGet #S #W motive (λ _ → U8) | wsome x => (λ (+a : U8) → #B) x | wnone => #B",
        "match remi #B #B motive (λ _ → U8) | wsome x => x | wnone => #B",
        "match addc #B #B motive (λ _ → U8) | wsome x => x | wnone => #B",
        "match row #R motive (λ _ → U8) | stop => #B | cell a r => #B",
        "sliceFold U8 #B (λ (c : U8) → λ (_ : Slice) → λ (z : U8) → (λ (+a : U8) → #B) (andi c z)) #S",
    ]),
    ('W', "U64", 4, &[
        "w", "toU64 0", "toU64 1", "toU64 2", "addi #W #W", "subi #W #W", "asU64 #B", "sliceLen #S",
        "sliceLen #S", "asU64 #I", "andi #W #W", "counted #T",
        "match subc #W #W motive (λ _ → U64) | wsome x => x | wnone => #W",
        "sliceFold U64 #W (λ (c : U8) → λ (t : Slice) → λ (z : U64) → \
           (λ (+a : U8) → λ (+s : Slice) → λ (+w : U64) → #W) c t z) #S",
    ]),
    ('I', "I64", 3, &[
        "i", "toI64 0", "toI64 18446744073709551615", "asI64 #W", "subi #I #I", "shri #I 63",
    ]),
    ('P', "WBool", 3, &[
        "wtrue", "wfalse", "eqi a (toU8 97)", "eqi #B #B", "lti #B #B", "lei #W #W", "eqi #W #W",
        "lti #I #I", "sliceEq #S #S", "both #P #P",
    ]),
    ('S', "Slice", 4, &[
        "s", "s", "slice s (toU64 1) (toU64 2)", "slice b\"ab\" (toU64 0) (toU64 2)", "slice #S #W #W",
        "sliceUntil #S #B", "sliceAfter #S #B",
        "match sliceUncons #S motive (λ _ → Slice) | nothing => #S | just p => snd p",
    ]),
    ('M', "Mode", 4, &["m", "idle", "busy", "done"]),
    ('R', "Row", 2, &["r", "stop", "cell #B #R"]),
    ('T', "Tally", 1, &[
        "tally m w", "tally #M #W",
        "sliceFold Tally (tally #M #W) (λ (c : U8) → λ (_ : Slice) → λ (z : Tally) → \
           match z motive (λ _ → Tally) | tally m w => (λ (+a : U8) → kept #T) c) #S",
    ]),
];

const BRANCHES: &[&str] = &[
    "match #P motive (λ _ → @) | wtrue => #? | wfalse => #?",
    "match mode #M motive (λ _ → @) | idle => #? | busy => #? | done => #?",
];

fn term(rng: &mut Rng, sort: char, depth: u32) -> String {
    let &(_, ty, leaves, forms) = SORTS.iter().find(|entry| entry.0 == sort).unwrap();
    let form = match depth > 0 && rng.u8(..4) == 0 {
        true => rng.choice(BRANCHES).unwrap().replace('@', ty).replace('?', &sort.to_string()),
        false => forms[rng.usize(..if depth == 0 { leaves } else { forms.len() })].to_owned(),
    };
    fill(rng, &form, depth.saturating_sub(1))
}

fn fill(rng: &mut Rng, form: &str, depth: u32) -> String {
    let mut pieces = form.split('#');
    let mut text = format!("({}", pieces.next().unwrap());
    for piece in pieces {
        text += &(term(rng, piece.chars().next().unwrap(), depth) + &piece[1..]);
    }
    text + ")"
}

pub fn random_book(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let binders = |keyword| VARIABLES.replace('(', &format!("{keyword} (")).replace(')', ") →");
    let (pis, lambdas) = (binders("Π"), binders("λ"));
    let &(sort, ty, ..) = rng.choice(SORTS).unwrap();
    let body = term(rng, sort, 3);
    let table = "match m motive (λ _ → Mode) | idle => #M | busy => #M | done => #M";
    let [step, output, stop] = [(); 3].map(|()| fill(rng, table, 0));
    format!(
        "{HEAD}def f : run {pis} {ty} := {lambdas} {body}
def after : run Π (n : Nat) → Π (+m : Mode) → Mode := λ (n : Nat) → λ (+m : Mode) →
  match n motive (λ _ → Mode) | 0 => {stop} | suc k => after k {step}
def later : run Π (+n : Nat) → Π (+m : Mode) → Mode := λ (+n : Nat) → λ (+m : Mode) →
  after suc(n) (after n m)
def trace : run Π (m : Mode) → Stream Mode := λ (m : Mode) →
  unfold m (λ (+m : Mode) → ({output}, {step}))
"
    )
}
