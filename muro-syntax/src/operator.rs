//! The list of operators, and sets of them.

use std::fmt;
use std::str::FromStr;

macro_rules! operators {
    ($($variant:ident $name:literal $summary:literal;)*) => {
        /// A way of changing a body. The first six are the reference's, in its report's order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Operator {
            $(#[doc = $summary] $variant,)*
        }

        impl Operator {
            /// Every operator.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in reports and in `--operators`.
            #[inline]
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            }
    };
}

operators! {
    SwapArms "swap_arms" "Exchanges the bodies of two arms.";
    ReplaceCtor "replace_ctor" "Returns another constructor of the same type.";
    ReplaceVar "replace_var" "Puts another variable or a constant for a variable.";
    ReplaceCall "replace_call" "Calls an earlier definition of the same type.";
    ReplaceRecArm "replace_rec_arm" "Puts the base arm's body for a recursive arm's.";
    SwapArgs "swap_args" "Exchanges two arguments of a call.";

    ChangeLiteral "change_literal" "Changes a numeral, word, string, bytes or atom literal.";
    ChangeComparison "change_comparison" "Moves a comparison's boundary or turns its sense.";
    ReplaceOp "replace_op" "Puts a sibling for a built-in operation.";
    SwapOperands "swap_operands" "Exchanges the operands of a built-in operation.";
    FlipBool "flip_bool" "Exchanges `wtrue` and `wfalse`.";
    FlipOption "flip_option" "Exchanges `wsome` and `wnone`.";
    OffByOne "off_by_one" "Adds or drops a `suc`.";
    ReplaceInnerCtor "replace_inner_ctor" "Changes a constructor that `replace_ctor` leaves.";
    SwapFields "swap_fields" "Exchanges two fields of a constructor, or the halves of a pair.";
    SwapProjection "swap_projection" "Takes the other half of a pair: `fst` for `snd`.";
    SkipCall "skip_call" "Puts one of its arguments for a call.";
    ReplaceBody "replace_body" "Makes the definition return a constant.";
}

impl Operator {
    /// Whether the reference has it. The others number their mutants apart.
    #[inline]
    pub fn is_classic(self) -> bool {
        Operators::CLASSIC.contains(self)
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// A name that no operator has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownOperator(String);

impl FromStr for Operator {
    type Err = UnknownOperator;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|operator| operator.name() == name);
        found.copied().ok_or_else(|| UnknownOperator(name.to_owned()))
    }
}

impl fmt::Display for UnknownOperator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "unknown operator `{}`; expected classic, all, or some of: ", self.0)?;
        out.write_str(&Operators::ALL.names(", "))
    }
}

impl std::error::Error for UnknownOperator {}

/// A set of operators, written `classic`, `all` or `NAME,…`. The default is `classic`.
///
/// ```
/// use muro_syntax::operator::{Operator, Operators};
///
/// let operators: Operators = "classic,flip_bool".parse().unwrap();
/// assert!(operators.contains(Operator::FlipBool) && !operators.contains(Operator::OffByOne));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operators(u32);

impl Operators {
    /// The reference's six.
    pub const CLASSIC: Self = Self((1 << Operator::ChangeLiteral as u32) - 1);
    /// Every operator.
    pub const ALL: Self = Self((1 << Operator::ALL.len()) - 1);
    /// All but the classic ones.
    pub const EXTRA: Self = Self(Self::ALL.0 & !Self::CLASSIC.0);

    /// Whether it is in the set.
    #[inline]
    pub fn contains(self, operator: Operator) -> bool {
        self.0 & Self::from(operator).0 != 0
    }

    /// Whether the two sets have an operator in common.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The operators of either set.
    #[inline]
    fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The members, in the order of [`Operator::ALL`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Operator> {
        Operator::ALL.iter().copied().filter(move |&operator| self.contains(operator))
    }

    fn names(self, separator: &str) -> String {
        self.iter().map(Operator::name).collect::<Vec<_>>().join(separator)
    }
}

impl Default for Operators {
    #[inline]
    fn default() -> Self {
        Self::CLASSIC
    }
}

impl From<Operator> for Operators {
    #[inline]
    fn from(operator: Operator) -> Self {
        Self(1 << operator as u32)
    }
}

impl FromStr for Operators {
    type Err = UnknownOperator;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        list.split(',').try_fold(Self(0), |set, name| {
            Ok(set.union(match name.trim() {
                "classic" => Self::CLASSIC,
                "all" => Self::ALL,
                name => name.parse::<Operator>()?.into(),
            }))
        })
    }
}

impl fmt::Display for Operators {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CLASSIC => out.write_str("classic"),
            Self::ALL => out.write_str("all"),
            _ => out.write_str(&self.names(",")),
        }
    }
}
