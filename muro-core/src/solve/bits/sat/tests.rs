//! The solver is trusted, so its answers are held to truth tables and to another solver.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use fastrand::Rng;

use super::{Answer, Bit, Circuit, Gate};
use crate::Arena;

/// Each gate comes with its truth table over the inputs.
#[test]
fn the_answers_are_those_of_truth_tables() {
    const INPUTS: usize = 7;
    let (arena, mut answers) = (Arena::new(), [0; 2]);
    for seed in 0..3000 {
        let (mut circuit, mut random) = (Circuit::new(&arena), Rng::with_seed(seed));
        let column = |input: usize| (0..128).fold(0, |all, row| all | (row >> input & 1) << row);
        let mut gates =
            Vec::<(Bit, u128)>::from_iter((0..INPUTS).map(|it| (circuit.input(), column(it))));
        let mut pick = |gates: &[(Bit, u128)]| {
            let (bit, table) = gates[random.usize(gates.len().saturating_sub(24)..gates.len())];
            if random.bool() { (!bit, !table) } else { (bit, table) }
        };
        for at in 0..10 + seed % 150 {
            let [a, b, c] = [(); 3].map(|()| pick(&gates));
            gates.push(match at % 4 {
                0 => (circuit.and(a.0, b.0), a.1 & b.1),
                1 => (circuit.select(a.0, b.0, c.0), a.1 & b.1 | !a.1 & c.1),
                _ => (circuit.xor(a.0, b.0), a.1 ^ b.1),
            });
        }
        let wanted = [(); 6].map(|()| pick(&gates));
        let rows = wanted.iter().fold(u128::MAX, |all, (_, table)| all & table);
        match circuit.solve(&wanted.map(|(bit, _)| bit), 1 << 30) {
            Answer::Satisfiable(model) => {
                let row = (0..INPUTS).map(|it| usize::from(model.is_set(gates[it].0)) << it);
                assert_eq!(rows >> row.sum::<usize>() & 1, 1, "seed {seed}");
            }
            Answer::Unsatisfiable => assert_eq!(rows, 0, "seed {seed}"),
            Answer::OverBudget => panic!("seed {seed}"),
        }
        answers[usize::from(rows == 0)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 500), "{answers:?}");
}

/// These take thousands of conflicts, and several restarts.
#[test]
fn a_product_is_factored_and_a_prime_is_not() {
    for (number, has_factors) in [(1009 * 1013, true), (1_000_003, false)] {
        let arena = Arena::new();
        let mut circuit = Circuit::new(&arena);
        let [a, b] = [(); 2].map(|()| circuit.any_number(4095));
        let product = circuit.product(&a.low_bits(24), &b.low_bits(24));
        let wanted = circuit.equal(circuit.number(&product, u64::MAX), circuit.constant(number));
        match circuit.solve(&[wanted], 1 << 30) {
            Answer::Satisfiable(model) => {
                let [a, b] = [a, b].map(|it| it.value(&|bit| model.is_set(bit)));
                assert_eq!(a * b, number);
            }
            Answer::Unsatisfiable => assert!(!has_factors),
            Answer::OverBudget => panic!("{number}"),
        }
        assert!(matches!(circuit.solve(&[wanted], circuit.work + 100), Answer::OverBudget));
    }
}

/// What `batsat` says of the circuit's clauses.
fn is_satisfiable(circuit: &Circuit, wanted: &[Bit]) -> bool {
    let mut solver = BasicSolver::default();
    let variables = Vec::from_iter(circuit.gates.iter().map(|_| solver.new_var_default()));
    let literals = |bits: &[Bit]| {
        Vec::from_iter(bits.iter().map(|it| Lit::new(variables[it.gate()], !it.is_negated())))
    };
    for (at, &gate) in circuit.gates.iter().enumerate() {
        let out = Bit::of(at);
        let clauses: &[&[Bit]] = match gate {
            Gate::Input => &[],
            Gate::False => &[&[!out]],
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Select(c, yes, no) => {
                &[&[!c, !yes, out], &[!c, yes, !out], &[c, !no, out], &[c, no, !out]]
            }
        };
        for clause in clauses {
            solver.add_clause_reuse(&mut literals(clause));
        }
    }
    solver.solve_limited(&literals(wanted)) == lbool::TRUE
}

/// Constraints of all shapes on so many inputs, about as many as can just be met.
fn constraints(circuit: &mut Circuit, inputs: usize, random: &mut Rng) -> Vec<Bit> {
    let mut bits = Vec::from_iter((0..inputs).map(|_| circuit.input()));
    let mut pick = |bits: &[Bit]| bits[random.usize(..bits.len())].negated_if(random.bool());
    for at in 0..inputs / 2 {
        let [a, b, c] = [(); 3].map(|()| pick(&bits));
        bits.push(if at % 2 == 0 { circuit.select(a, b, c) } else { circuit.xor(a, b) });
    }
    let one_of_three = |_| (0..3).fold(Bit::FALSE, |any, _| circuit.or(any, pick(&bits)));
    (0..inputs * 4).map(one_of_three).collect()
}

#[test]
fn the_answers_are_those_of_another_solver() {
    /// More than the conflicts before the first restart take.
    const LONG_SEARCH: u64 = 100_000;
    let (mut answers, mut long_searches) = ([0; 2], [0; 2]);
    for seed in 0..2000 {
        let (arena, mut random) = (Arena::new(), Rng::with_seed(seed));
        let mut circuit = Circuit::new(&arena);
        let inputs = if seed % 50 == 0 { 100 } else { random.usize(8..48) };
        let wanted = constraints(&mut circuit, inputs, &mut random);
        let answer = match circuit.solve(&wanted, 1 << 40) {
            Answer::Satisfiable(model) => {
                assert!(wanted.iter().all(|&bit| model.is_set(bit)), "seed {seed}");
                true
            }
            Answer::Unsatisfiable => false,
            Answer::OverBudget => panic!("seed {seed}"),
        };
        assert_eq!(answer, is_satisfiable(&circuit, &wanted), "seed {seed}");
        answers[usize::from(answer)] += 1;
        long_searches[usize::from(answer)] += usize::from(circuit.work > LONG_SEARCH);
    }
    assert!(answers.iter().all(|&count| count > 300), "{answers:?}");
    assert!(long_searches.iter().all(|&count| count >= 3), "{long_searches:?}");
}
