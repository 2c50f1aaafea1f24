//! Names for lemmas, which say what each is about.

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbered;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Statement, Term, Theory};
use crate::stack::deep;

const MOST_WORDS: usize = 3;

pub struct Names<'a> {
    theory: &'a Theory<'a>,
    lemmas: FxHashMap<u32, &'a str>,
    /// The names that are taken besides the book's own.
    reserved: FxHashSet<&'a str>,
    /// The function that gives back its argument, through which a variable can be used again.
    pub identity: &'a str,
    /// Whether the book has that function already.
    pub has_identity: bool,
}

impl<'a> Names<'a> {
    pub fn new(theory: &'a Theory<'a>, reserved: FxHashSet<&'a str>) -> Self {
        let mut names = Self {
            theory,
            lemmas: FxHashMap::default(),
            reserved,
            identity: "",
            has_identity: false,
        };
        let book = theory.checked.book();
        let is_identity = |name: &str| {
            let definition = book.global(name).and_then(|it| book.definition(it.entry()));
            definition.is_some_and(|it| {
                super::identity(name)
                    == format!("def {name} : {} {} :=\n  {}", it.mode, it.ty, it.body)
            })
        };
        let identity = numbered("the", &|name| is_identity(name) || !names.is_taken(name));
        names.has_identity = is_identity(&identity);
        names.identity = names.reserve(&identity);
        names
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.reserved.contains(name) || self.theory.checked.book().global(name).is_some()
    }

    pub fn reserve(&mut self, name: &str) -> &'a str {
        let name = &*self.theory.arena.alloc_str(name);
        self.reserved.insert(name);
        name
    }

    /// This name if it is free, and else with a number after it.
    pub fn fresh(&self, wanted: &str) -> String {
        numbered(wanted, &|name| !self.is_taken(name))
    }

    pub fn of_lemma(&self, index: u32) -> &'a str {
        self.lemmas[&index]
    }

    pub fn set(&mut self, index: u32, name: &str) {
        let name = self.reserve(name);
        self.lemmas.insert(index, name);
    }

    /// Names a lemma after its statement, unless it has a name.
    pub fn describe(&mut self, index: u32, statement: &Statement<'a>) {
        if !self.lemmas.contains_key(&index) {
            self.set(index, &self.for_statement(statement));
        }
    }

    /// A free name made of the functions and constructors in a statement, from the left.
    pub fn for_statement(&self, statement: &Statement<'a>) -> String {
        if let Some((function, shape)) = known_shape(self.theory, statement) {
            return self.fresh(&format!("{function}-{}", shape.suffix()));
        }
        let (mut words, claim) = (Vec::new(), statement.claim);
        let sides = match claim.equation() {
            Some([_, left, right]) if !left.is_computation() => [right, left],
            Some([_, left, right]) => [left, right],
            None => [claim; 2],
        };
        self.add_words(sides[0], &mut words);
        let mut count = words.len().clamp(2, MOST_WORDS);
        statement.premises().for_each(|(_, premise)| self.add_words(premise, &mut words));
        self.add_words(sides[1], &mut words);
        if words.len() < 2 || claim.is(Prim::Empty) {
            words
                .insert(words.len().min(1), if claim.is(Prim::Empty) { "absurd" } else { "lemma" });
        }
        while count < words.len() && self.is_taken(&words[..count].join("-")) {
            count += 1;
        }
        words.truncate(count);
        self.fresh(&words.join("-"))
    }

    fn add_words(&self, term: Term<'a>, words: &mut Vec<&'a str>) {
        words.extend(head_word(self.theory, term).filter(|word| !words.contains(word)));
        deep(|| term.args.iter().for_each(|&arg| self.add_words(arg, words)));
    }
}

/// What a name calls the function or the constructor that a term begins with.
pub fn head_word<'a>(theory: &Theory<'a>, term: Term<'a>) -> Option<&'a str> {
    match term.head {
        Head::Call(entry) => Some(theory.name(entry)),
        Head::Constructor(data, at) => Some(theory.data(data).constructors[at as usize].name),
        Head::Number(number) => ["zero", "one", "two"].get(number as usize).copied(),
        Head::Prim(prim) if prim.is_operation() || term.head.is_constructor() => {
            Some(prim.keyword())
        }
        _ => None,
    }
}

/// A form of law that has a usual name.
#[derive(Clone, Copy)]
pub enum Shape {
    Commutative,
    Associative,
}

impl Shape {
    pub fn suffix(self) -> &'static str {
        ["comm", "assoc"][self as usize]
    }

    pub fn predicate(self) -> &'static str {
        ["commutes", "is associative"][self as usize]
    }
}

/// The function that a statement is about and its shape, if that has a usual name.
pub fn known_shape<'a>(theory: &Theory<'a>, statement: &Statement<'a>) -> Option<(&'a str, Shape)> {
    let [_, left, right] =
        statement.claim.equation().filter(|_| statement.premises().next().is_none())?;
    let Head::Call(entry) = left.head else { return None };
    let operands =
        |term: Term<'a>| term.args.last_chunk::<2>().copied().filter(|_| term.head == left.head);
    let are_variables = |terms: &[Term]| terms.iter().all(|it| matches!(it.head, Head::Param(_)));
    let ([a, b], [c, d]) = (operands(left)?, operands(right)?);
    let associates = |nested, z, x, other| {
        operands(nested).is_some_and(|[first, y]| {
            first == x && operands(other) == Some([y, z]) && are_variables(&[x, y, z])
        })
    };
    let shape = if (a, b) == (d, c) && are_variables(&[a, b]) {
        Shape::Commutative
    } else {
        (associates(a, b, c, d) || associates(c, d, a, b)).then_some(Shape::Associative)?
    };
    Some((theory.name(entry), shape))
}
