//! The simplifications of terms, and the lemmas, against the solver.

use crate::Prover;
use crate::term::{Op, Term, Terms, join};

#[test]
#[ignore = "needs z3"]
fn a_simplified_term_equals_the_plain_one() {
    let (mut prover, mut seed) = (Prover::new().unwrap(), 1u64);
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % bound
    };
    for _ in 0..12 {
        let terms = &Terms::default();
        let mut pool: Vec<Term<'_>> = vec![terms.variable(6), terms.variable(6)];
        let mut differs = terms.truth(false);
        for _ in 0..150 {
            let [a, b, c] = [(); 3].map(|()| match below(6) {
                0 => terms.int(6, below(64) as i128),
                1 => terms.int(6, [0, -1, 1, 3][below(4)]),
                _ => pool[below(pool.len())],
            });
            let (from, width) = (below(3) as u32, 1 + below(4) as u32);
            let plain = |op| terms.raw(op, 6, &[a, b]);
            let part = terms.raw(Op::Extract(from), width, &[a]);
            let (simple, plain) = match below(15) {
                0 => (a & b, plain(Op::And)),
                1 => (a | b, plain(Op::Or)),
                2 => (a ^ b, plain(Op::Xor)),
                3 => (a + b, plain(Op::Add)),
                4 => (a - b, plain(Op::Sub)),
                5 => (a * b, plain(Op::Mul)),
                6 => (a / b, plain(Op::Div)),
                at @ 7..10 => [Op::Shl, Op::LShr, Op::AShr].map(|op| (a.shift(op, b), plain(op)))[at - 7],
                10 => (a.bits(from, width).sext(6), terms.raw(Op::SExt, 6, &[part])),
                11 => {
                    let high = terms.raw(Op::Extract(width), 6 - width, &[b]);
                    (join([a.bits(from, width), b.bits(width, 6 - width)]), terms.raw(Op::Concat, 6, &[part, high]))
                }
                12 => (a.equals(b).choose(c, a), terms.raw(Op::Ite, 6, &[terms.raw(Op::Eq, 1, &[a, b]), c, a])),
                13 => (a.ult(b).sext(6), terms.raw(Op::SExt, 6, &[terms.raw(Op::Ult, 1, &[a, b])])),
                _ => {
                    let [x, y, z] = [a, b, c].map(|term| term.bit(from));
                    (x.choose(y, z).equals(y).sext(6), {
                        let chosen = terms.raw(Op::Ite, 1, &[x, y, z]);
                        terms.raw(Op::SExt, 6, &[terms.raw(Op::Eq, 1, &[chosen, y])])
                    })
                }
            };
            let same = terms.raw(Op::Eq, 1, &[simple, plain]);
            differs = terms.raw(Op::Or, 1, &[differs, terms.raw(Op::Xor, 1, &[same, terms.truth(true)])]);
            pool.push(simple);
        }
        prover.solver.time_left = prover.timeout * 6;
        assert_eq!(prover.solver.ask(&crate::smt::without_lemmas(&[differs], &[], true), 0), Ok(None));
    }
}

/// A lemma that was false for some operands would rule those out.
#[test]
#[ignore = "needs z3"]
fn the_lemmas_hold_across_widths() {
    let (mut prover, terms) = (Prover::new().unwrap(), &Terms::default());
    for op in [Op::Mul, Op::Div] {
        let [narrow, wide] = [3, 5].map(|width| terms.raw(op, width, &[terms.variable(width), terms.variable(width)]));
        let lemma = crate::smt::lemma(narrow, wide).unwrap() & crate::smt::bounds(wide).unwrap();
        let text = crate::smt::without_lemmas(&[!lemma], &[], true);
        assert_eq!(prover.solver.ask(&text, 0), Ok(None));
    }
}

#[test]
fn a_missing_solver_is_a_clear_error() {
    let error = Prover::with_solver("/no/such/solver").err().unwrap().to_string();
    assert!(error.contains("cannot run `/no/such/solver`") && error.contains("Debian's `z3`"), "{error}");
}
