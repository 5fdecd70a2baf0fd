//! Variables hold what a direct run of the same steps says, on any flow graph.

use super::*;

const VARIABLES: usize = 3;

/// `to = from * 3 + k`, or a plain copy where `k` is 0.
#[derive(Clone, Copy)]
struct Step(usize, usize, i64);

#[test]
fn random_flow_graphs_keep_their_meaning() {
    let mut seed = 7u32;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % limit
    };
    for _ in 0..300 {
        let count = 1 + below(8);
        let mut steps = vec![Vec::new(); count];
        // The steps are built in this order, so blocks are left and entered again.
        let order: Vec<_> = (0..below(3 * count))
            .map(|_| (below(count), Step(below(VARIABLES), below(VARIABLES), below(3) as i64)))
            .collect();
        order.iter().for_each(|&(block, step)| steps[block].push(step));
        let targets: Vec<_> = (0..count).map(|_| [below(count), below(count + 1)]).collect();
        let built = build(&[Type::I64], &[Type::I64; VARIABLES], |b| {
            let (variables, path) = ([(); VARIABLES].map(|()| b.variable(Type::I64)), b.variable(Type::I64));
            let blocks: Vec<_> = (0..=count).map(|_| b.block()).collect();
            (10..).zip(variables).for_each(|(start, variable): (i64, _)| b.set(variable, start));
            b.set(path, b.param(0));
            b.jump(blocks[0]);
            for &(block, Step(to, from, k)) in &order {
                b.switch_to(blocks[block]);
                let scaled = b.mul(variables[from], if k == 0 { 1 } else { 3 });
                let value = b.add(scaled, k);
                b.set(variables[to], value);
            }
            for (block, [even, odd]) in targets.iter().enumerate() {
                b.switch_to(blocks[block]);
                let (bit, rest) = (b.and(path, 1), b.lshr(path, 1));
                b.set(path, rest);
                let (is_over, on) = (b.icmp(rest, 0, IntCond::Eq), b.block());
                b.branch(is_over, blocks[count], on);
                b.switch_to(on);
                b.switch(bit, &[Case::new(0, blocks[*even])], blocks[*odd]);
            }
            b.switch_to(blocks[count]);
            let results = variables.map(|variable| b.get(variable));
            b.ret(&results);
        })
        .unwrap();
        for start in [(); 4].map(|()| below(1 << 12)) {
            let (mut held, mut block, mut path) = ([10i64, 11, 12], 0, start);
            while block < count {
                for &Step(to, from, k) in &steps[block] {
                    held[to] = if k == 0 { held[from] } else { held[from].wrapping_mul(3).wrapping_add(k) };
                }
                (block, path) = (if path < 2 { count } else { targets[block][path & 1] }, path >> 1);
            }
            let expected = held.map(|number| Datum::new(Type::I64, number as u128));
            assert_eq!(run(&built, &[Datum::new(Type::I64, start as u128)]).unwrap(), expected, "{}", listing(&built));
        }
    }
}

#[test]
fn only_a_variable_that_changes_gets_phis_however_long_the_function() {
    let built = build(&[Type::I1], &[Type::I32], |b| {
        let (fixed, changing, [head, done]) = (b.variable(Type::I32), b.variable(Type::I32), b.blocks());
        b.set(fixed, 1);
        b.set(changing, 0);
        b.jump(head);
        b.switch_to(head);
        for _ in 0..20_000 {
            let [side, join] = b.blocks();
            b.branch(b.param(0), side, join);
            b.switch_to(side);
            b.jump(join);
            b.switch_to(join);
        }
        let sum = b.add(changing, fixed);
        b.set(changing, sum);
        b.branch(b.param(0), head, done);
        b.switch_to(done);
        b.ret(&[sum]);
    });
    let (_, function) = built.unwrap();
    let insts = function.blocks().flat_map(|block| function.insts(block));
    assert_eq!(insts.filter(|&value| function[value].opcode == Opcode::Phi).count(), 1);
}
