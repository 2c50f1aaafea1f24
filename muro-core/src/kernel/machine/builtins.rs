//! Reduction of the keywords that take operands.

use super::{Env, Machine, Thunk, Value};
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Answer, Literal, Prim, Width};

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn builtin<const TRACED: bool>(
        &mut self,
        prim: Prim,
        operands: &'a [Term<'a>],
        env: Env<'a>,
    ) -> Reduced<&'a Value<'a>> {
        self.steps -= 1;
        match operands {
            [stream] if prim == Prim::Uncons => {
                let stream = self.operand::<TRACED>(stream, env)?;
                self.uncons(stream)
            }
            [a] if a.form == Form::Literal => {
                self.look_if::<TRACED>(a);
                self.operation(prim, [self.value(Value::Literal(a.literal()))])
            }
            [a] => {
                let a = self.operand::<TRACED>(a, env)?;
                if TRACED {
                    self.log_operation(prim, [a, a]);
                }
                self.operation(prim, [a])
            }
            [a, b] => {
                let values = [self.operand::<TRACED>(a, env)?, self.operand::<TRACED>(b, env)?];
                if TRACED {
                    self.log_operation(prim, values);
                }
                self.operation(prim, values)
            }
            [a, b, c] => {
                let values = [self.eval(a, env)?, self.eval(b, env)?, self.eval(c, env)?];
                self.operation(prim, values)
            }
            _ => self.fold(prim, operands, env),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn operation<const N: usize>(
        &mut self,
        prim: Prim,
        values: [&'a Value<'a>; N],
    ) -> Reduced<&'a Value<'a>> {
        let mut literals = [Literal::Nat(0); N];
        for (literal, value) in literals.iter_mut().zip(values) {
            *literal = match *value {
                Value::Literal(literal) => literal,
                _ if self.is_stuck_in_reference(value)? => {
                    return self.stuck_operation(prim, &values);
                }
                _ => match self.as_literal(value)? {
                    Some(literal) => literal,
                    None => return self.stuck_operation(prim, &values),
                },
            };
        }
        self.spend(prim.cost(&literals))?;
        if let Some(answer) = prim.compute(&literals, self.arena)
            && let Some(value) = self.answer(answer)
        {
            self.stuck.progress += 1;
            return Ok(value);
        }
        self.stuck_operation(prim, &values)
    }

    #[inline(never)]
    fn stuck_operation(&mut self, prim: Prim, values: &[&'a Value<'a>]) -> Reduced<&'a Value<'a>> {
        self.spend(values.len())?;
        self.stuck_operations += 1;
        let operands =
            self.arena.alloc_slice_fill_iter(values.iter().map(|value| self.computed(value)));
        Ok(self.value(Value::Node(Form::Prim(prim), operands)))
    }

    /// The literal that a value is, with any successors counted in.
    pub fn as_literal(&mut self, mut value: &'a Value<'a>) -> Reduced<Option<Literal<'a>>> {
        let mut successors = 0;
        while let Value::Node(Form::Prim(Prim::Suc), &[less]) = *value {
            (value, successors) = (self.force(less)?, successors + 1);
            if successors as i64 > self.steps {
                break;
            }
        }
        self.spend(successors as usize)?;
        Ok(match *value {
            Value::Literal(literal) if successors == 0 => Some(literal),
            Value::Literal(Literal::Nat(small)) if small <= u64::MAX - successors => {
                Some(Literal::Nat(small + successors))
            }
            Value::Literal(literal) => {
                self.spend(literal.size() / 4)?;
                literal.to_natural().map(|big| Literal::natural(self.arena, &(big + successors)))
            }
            _ => None,
        })
    }

    #[cfg_attr(optimised, inline(always))]
    fn answer(&mut self, answer: Answer<'a>) -> Option<&'a Value<'a>> {
        let constant = |prim| Value::Node(Form::Prim(prim), &[]);
        let value = match answer {
            Answer::Literal(literal) => Value::Literal(literal),
            Answer::Bool(holds) => constant(if holds { Prim::WTrue } else { Prim::WFalse }),
            Answer::Opt(_, None) => constant(Prim::WNone),
            Answer::Opt(width, Some(bits)) => {
                self.steps -= 2;
                let word = self.literal(Literal::Word(width, bits));
                Value::Node(Form::Prim(Prim::WSome), self.arena.alloc([word]))
            }
            Answer::Split(None) => Value::Node(self.program.maybe?.nothing, &[]),
            Answer::Split(Some((first, rest))) => {
                self.steps -= 6;
                let pair = Value::Node(Form::Pair, self.arena.alloc(self.split(first, rest)));
                let pair = self.computed(self.value(pair));
                Value::Node(self.program.maybe?.just, self.arena.alloc([pair]))
            }
        };
        Some(self.value(value))
    }

    fn split(&self, first: u8, rest: &'a [u8]) -> [&'a Thunk<'a>; 2] {
        [Literal::Word(Width::U8, first.into()), Literal::Bytes(rest)]
            .map(|part| self.literal(part))
    }

    #[inline(never)]
    fn fold(&mut self, prim: Prim, parts: &'a [Term<'a>], env: Env<'a>) -> Reduced<&'a Value<'a>> {
        let mut total = self.eval(&parts[1], env)?;
        let step = self.delay(&parts[2], env);
        let octets = self.eval(&parts[3], env)?;
        let Value::Literal(Literal::Bytes(mut octets)) = *octets else {
            self.spend(4)?;
            let operands =
                [self.delay(&parts[0], env), self.computed(total), step, self.computed(octets)];
            return Ok(self.value(Value::Node(Form::Prim(prim), self.arena.alloc(operands))));
        };
        while let [first, rest @ ..] = octets {
            self.spend(6)?;
            self.deepen()?;
            self.stuck.progress += 1;
            let [first_thunk, rest_thunk] = self.split(*first, rest);
            let arguments = self.arena.alloc([first_thunk, rest_thunk, self.computed(total)]);
            let step = self.force(step)?;
            (total, octets) = (self.apply(step, arguments)?, rest);
        }
        Ok(total)
    }

    /// The first layer of an unfold. Its step must be written as a λ over a pair: it is not reduced.
    #[inline(never)]
    pub fn uncons(&mut self, stream: &'a Value<'a>) -> Reduced<&'a Value<'a>> {
        self.steps -= 6;
        if let Value::Node(form @ Form::Unfold { family }, &[seed, step]) = *stream
            && let lambda = self.as_substituted(step)?
            && lambda.term.form == Form::Lambda
            && let layer = self.delay(lambda.term.body(), self.bind(lambda.env, seed))
            && let layer = self.as_substituted(layer)?
            && let (Form::Pair, [head, tail]) = (layer.term.form, layer.term.parts)
        {
            let (head, mut tail) = (self.delay(head, layer.env), self.delay(tail, layer.env));
            if !family {
                tail = self.build(form, &[tail, step]);
            }
            return Ok(self.value(Value::Node(Form::Pair, self.arena.alloc([head, tail]))));
        }
        let stream = self.arena.alloc([self.computed(stream)]);
        Ok(self.value(Value::Node(Form::Prim(Prim::Uncons), stream)))
    }
}
