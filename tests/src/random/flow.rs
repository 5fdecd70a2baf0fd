//! Spells a plan's module, functions and control flow.
//!
//! Each block can reach the next, so all are reachable, and other edges go anywhere, so loops may be irreducible. An
//! edge back is taken only while there is fuel. A block uses the values of the blocks that dominate it.

use super::steps::{Named, Steps, palette};
use super::{Dice, Part, Plan};
use std::collections::BTreeSet;
use std::fmt::Write;
use tablature_lower::ir::Type;

/// The bytes of `@memory` and of each function's `$local`.
pub(super) const AREA: usize = 256;

pub(super) struct Callee {
    pub name: String,
    /// The first parameter is a pointer to an area, and is not listed.
    pub params: Vec<(Type, &'static str)>,
    pub results: Vec<Type>,
}

pub(super) fn module(plan: &Plan, pointer: Type) -> String {
    let mut dice = Dice(!plan.seed);
    let types = plan.types.map_or_else(|| palette(&mut dice, pointer), <[Type]>::to_vec);
    let callee = |function: &Part<_>| {
        let mut dice = Dice(!function.seed);
        let param = |dice: &mut Dice| match dice.pick(&types) {
            ty @ (Type::I8 | Type::I16) => (ty, dice.word(" signext zeroext")),
            ty => (ty, ""),
        };
        let params = (0..dice.pick(&[0, 1, 2, 3, 5, 12])).map(|_| param(&mut dice)).collect();
        let results = (0..dice.pick(&[1, 1, 1, 2, 3])).map(|_| dice.pick(&types)).collect();
        Callee { name: format!("f{:x}", function.seed), params, results }
    };
    let callees: Vec<Callee> = plan.functions.iter().map(callee).collect();
    let mut steps = Steps::new(&types, pointer, &callees[..1]);
    steps.begin(plan.seed);
    steps.line("store.i32 0, @hash\nmemcopy @memory, @initial, iptr 256, align 16\nstore %seed, @memory+8");
    steps.known.push(Named { name: "%seed".into(), ty: Type::I64, id: 0 });
    steps.call("@memory").iter().for_each(|result| steps.observe(result));
    let end = format!("%start = load.i32 @hash\n{}", tablature_harness::private::checksum("%start", "@memory", AREA));
    let mut text = format!("tir 1\n{}function @entry(%seed: i64) -> i32 {{\n{}{end}", header(&mut dice), steps.text);
    for (index, function) in plan.functions.iter().enumerate() {
        writeln!(text, "data @address.{0} constant = ptr @{0}", callees[index].name).unwrap();
        text += &Flow::new(function).write(&callees[index], Steps::new(&types, pointer, &callees[index + 1..]));
    }
    text
}

fn header(dice: &mut Dice) -> String {
    // No float in it is a NaN.
    let words: Vec<_> = (0..AREA / 8).map(|_| format!("i64 {:#x}", dice.roll() & !0x0400_0400_0400_0400)).collect();
    format!(
        "declare @clobber\ndata @hash align 4 = zero 4\ndata @memory align 16 = zero {AREA}\n\
         data @area_size constant = iptr {AREA}\ndata @initial constant align 16 = {}\n",
        words.join(", ")
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Return,
    Branch,
    Switch,
    Table,
    Indirect,
}

/// A function's graph. Block 0 is the entry, and the last returns.
struct Flow<'a> {
    function: &'a Part<Part<u64>>,
    /// Each block's way out and its targets, of which the first is the next block.
    exits: Vec<(Exit, Vec<usize>)>,
    predecessors: Vec<Vec<usize>>,
}

impl<'a> Flow<'a> {
    fn new(function: &'a Part<Part<u64>>) -> Flow<'a> {
        let (count, jumps_indirectly) = (function.items.len(), Dice(function.seed ^ 3).one_in(4));
        let exit = |(index, block): (usize, &Part<u64>)| {
            let mut dice = Dice(block.seed);
            let (exit, more) = match dice.below(12) {
                _ if index + 1 == count => return (Exit::Return, Vec::new()),
                0 | 1 => (Exit::Branch, 0),
                2 => (Exit::Switch, 1 + dice.below(9)),
                3 => (Exit::Table, 1 + dice.below(4)),
                4..9 if jumps_indirectly => (Exit::Indirect, dice.below(4)),
                _ => (Exit::Branch, 1),
            };
            let target = |_| {
                let distance = dice.pick(&[0, 1, 1, 2, 2, 3, 5, 9]);
                if index > 0 && dice.one_in(3) {
                    index.saturating_sub(distance).max(1)
                } else {
                    (index + 1 + distance).min(count - 1)
                }
            };
            (exit, [index + 1].into_iter().chain((0..more).map(target)).collect())
        };
        let mut exits: Vec<(Exit, Vec<usize>)> = function.items.iter().enumerate().map(exit).collect();
        // Where another edge leads to the next block, this one may pass over it or return, which makes sibling arms.
        for index in 1..count.saturating_sub(1) {
            let mut dice = Dice(function.items[index].seed ^ 1);
            if exits[..index].iter().any(|exit| exit.1.contains(&(index + 1))) && !dice.one_in(3) {
                exits[index].1[0] = (index + 2 + dice.below(3)).min(count - 1);
                if dice.one_in(6) {
                    exits[index] = (Exit::Return, Vec::new());
                }
            }
        }
        let predecessors =
            (0..count).map(|to| (0..count).filter(|&from| exits[from].1.contains(&to)).collect()).collect();
        Flow { function, exits, predecessors }
    }

    /// The nearest block that every path to `block` passes. It comes earlier, since edges forward reach every block.
    fn dominator(&self, block: usize) -> Option<usize> {
        (0..block).rev().find(|&avoided| {
            let (mut seen, mut pending) = (vec![false; self.exits.len()], vec![0]);
            while let Some(at) = pending.pop() {
                if at != avoided && !std::mem::replace(&mut seen[at], true) {
                    pending.extend(&self.exits[at].1);
                }
            }
            !seen[block]
        })
    }

    fn write(&self, own: &Callee, mut steps: Steps<'_>) -> String {
        let mut dice = Dice(self.function.seed);
        let (fuel_is_value, appetite) = (dice.one_in(2), dice.pick(&[0, 2, 6, 20]));
        let mut head = String::new();
        for block in self.labelled() {
            writeln!(head, "label @{0}.b{block} private in @{0}", own.name).unwrap();
        }
        write!(head, "function @{}(%area: ptr", own.name).unwrap();
        for (index, &(ty, passing)) in own.params.iter().enumerate() {
            write!(head, ", %p{index}: {ty} {passing}").unwrap();
            steps.known.push(Named { name: format!("%p{index}"), ty, id: dice.roll() });
        }
        let results: Vec<String> = own.results.iter().map(Type::to_string).collect();
        let attribute = dice.pick(&["", "", "", "", "optsize", "minsize", "framepointer", "cold"]);
        writeln!(
            head,
            ") -> {} {attribute} {{\nslot $local size {AREA} align {}\nslot $fuel size 4 align 4",
            results.join(", "),
            dice.pick(&[16, 16, 16, 16, 64])
        )
        .unwrap();
        for block in self.labelled() {
            writeln!(head, "label @{}.b{block} = b{block}", own.name).unwrap();
        }
        if dice.one_in(6) {
            writeln!(head, "slot $far size {} align 8", dice.pick(&[1000, 5000, 70_000])).unwrap();
            steps.line("store.i32 1, $far+996, volatile");
        }
        steps.has_local = dice.one_in(3);
        steps.areas = vec!["%area".into(), "@memory".into()];
        if steps.has_local {
            steps.line("memcopy $local, @initial, iptr 256, align 16");
            steps.areas.push("$local".into());
        }
        if dice.one_in(8) {
            steps.line("%size = load.iptr @area_size\n%dynamic = stackalloc %size, align 16");
            steps.line("memcopy %dynamic, @initial, iptr 256, align 16");
            steps.areas.push("%dynamic".into());
        }
        steps.line(if fuel_is_value { "%fuel0 = copy.i32 5" } else { "store.i32 5, $fuel" });

        // For each block: its phis, its text, and the values at its end.
        let mut blocks: Vec<(Vec<Named>, String, Vec<Named>)> = Vec::new();
        for (index, block) in self.function.items.iter().enumerate() {
            if let Some(dominator) = self.dominator(index) {
                steps.known = blocks[dominator].2.clone();
            }
            steps.begin(!block.seed);
            let most = if steps.dice.one_in(12) { 40 } else { 7 };
            let count = if index == 0 { 0 } else { steps.dice.pick(&[0, 1, 1, 2, 3, most]) };
            let phis: Vec<Named> = (0..count).map(|_| steps.phi()).collect();
            block.items.iter().for_each(|&seed| steps.step(seed));
            steps.begin(block.seed ^ 2);
            self.leave(index, fuel_is_value, appetite, own, &mut steps);
            blocks.push((phis, std::mem::take(&mut steps.text), steps.known.clone()));
        }
        for (index, (phis, text, _)) in blocks.iter().enumerate() {
            writeln!(head, "b{index}:").unwrap();
            let list = |input: &mut dyn FnMut(usize) -> String| {
                let inputs = self.predecessors[index].iter().map(|&from| format!("b{from}: {}", input(from)));
                inputs.collect::<Vec<_>>().join(", ")
            };
            if fuel_is_value && index > 0 {
                let inputs = list(&mut |from| format!("%{}{from}", if self.goes_back(from) { "left" } else { "fuel" }));
                writeln!(head, "    %fuel{index} = phi.i32 [{inputs}]").unwrap();
            }
            for phi in phis {
                let inputs = list(&mut |from| {
                    steps.begin(phi.id ^ self.function.items[from].seed);
                    steps.known.clone_from(&blocks[from].2);
                    steps.existing(phi.ty).unwrap_or_else(|| steps.constant(phi.ty))
                });
                writeln!(head, "    {} = phi.{} [{inputs}]", phi.name, phi.ty).unwrap();
            }
            head += text;
        }
        head + "never:\n    " + dice.pick(&["unreachable", "trap 1", "call @clobber()\n    unreachable"]) + "\n}\n"
    }

    /// The blocks that indirect branches go to.
    fn labelled(&self) -> BTreeSet<usize> {
        self.exits.iter().filter(|exit| exit.0 == Exit::Indirect).flat_map(|exit| exit.1.clone()).collect()
    }

    fn goes_back(&self, block: usize) -> bool {
        self.exits[block].1.iter().any(|&target| target <= block)
    }

    /// Ends a block. Before a return, it observes `appetite` values, which keeps them alive.
    fn leave(&self, index: usize, fuel_is_value: bool, appetite: usize, own: &Callee, steps: &mut Steps<'_>) {
        let (exit, targets) = &self.exits[index];
        let labels: Vec<String> = targets.iter().map(|target| format!("b{target}")).collect();
        let has_fuel = self.goes_back(index).then(|| {
            if !fuel_is_value {
                steps.line(&format!("%fuel{index} = load.i32 $fuel"));
            }
            steps.line(&format!("%left{index} = add %fuel{index}, -1"));
            if !fuel_is_value {
                steps.line(&format!("store %left{index}, $fuel"));
            }
            let which = steps.dice.word("left fuel");
            steps.emit(Type::I1, format!("icmp sgt %{which}{index}, 0"))
        });
        let or_first = |steps: &mut Steps<'_>, ty: Type, choice: String, first: i64| match &has_fuel {
            Some(has_fuel) => steps.emit(ty, format!("select.{ty} {has_fuel}, {choice}, {first}")),
            None => choice,
        };
        match (exit, &labels[..]) {
            (Exit::Return, _) => {
                (0..appetite).for_each(|_| steps.observe_any());
                if steps.has_local {
                    steps.line("memcopy @memory+128, $local+64, iptr 128, align 16");
                }
                let results = steps.tail_call(&own.results);
                let results = results.unwrap_or_else(|| own.results.iter().map(|&ty| steps.value(ty)).collect());
                steps.line(&format!("return {}", results.join(", ")));
            }
            (Exit::Branch, [next]) if steps.dice.one_in(4) => {
                let size = steps.emit(Type::PTR, "load.iptr @area_size".into());
                let is_zero = steps.emit(Type::I1, format!("icmp eq {size}, 0"));
                steps.line(&format!("branch {is_zero}, never, {next}"));
            }
            (Exit::Branch, [next]) => steps.line(&format!("jump {next}")),
            (Exit::Branch, [next, other]) => {
                let line = match has_fuel {
                    None if steps.dice.one_in(2) => format!("branch {}, {next}, {other}", steps.condition()),
                    None => format!("branch {}, {other}, {next}", steps.condition()),
                    Some(has_fuel) if steps.dice.one_in(2) => format!("branch {has_fuel}, {other}, {next}"),
                    Some(has_fuel) => {
                        let condition = steps.condition();
                        format!(
                            "branch {}, {other}, {next}",
                            steps.emit(Type::I1, format!("and {has_fuel}, {condition}"))
                        )
                    }
                };
                let weights =
                    steps.dice.pick(&["", "", "", "", ", weights 1 2000", ", weights 2000 1", ", weights 2 3"]);
                steps.line(&(line + weights));
            }
            (Exit::Indirect, [first, others @ ..]) => {
                let mut address = format!("@{}.{first}", own.name);
                for other in others {
                    let condition = steps.condition();
                    let condition = or_first(steps, Type::I1, condition, 0);
                    address =
                        steps.emit(Type::PTR, format!("select.ptr {condition}, @{}.{other}, {address}", own.name));
                }
                steps.line(&format!("branchindirect {address}, [{}]", labels.join(", ")));
            }
            (Exit::Table, _) => {
                let number = steps.value(Type::I32);
                let choice = steps.emit(Type::I32, format!("urem {number}, {}", labels.len()));
                let choice = or_first(steps, Type::I32, choice, 0);
                steps.line(&format!("branchtable {choice}, [{}]", labels.join(", ")));
            }
            _ => {
                let ty = steps.dice.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
                let (first, stride) = steps.dice.pick(&[(0, 1), (-4, 1), (100, 1), (-60, 7), (3, 2)]);
                let number = steps.value(ty);
                let small = steps.emit(ty, format!("and {number}, 15"));
                let spread = steps.emit(ty, format!("mul {small}, {stride}"));
                let choice = steps.emit(ty, format!("add {spread}, {first}"));
                let choice = or_first(steps, ty, choice, first - 1);
                let cases = (0..labels.len() as i64 * 3 / 2).map(|at| {
                    format!("{}: {}", first + (at + at / 5) * stride, labels[(at as usize * 2 / 3 + 1) % labels.len()])
                });
                steps.line(&format!("switch {choice}, [{}], {}", cases.collect::<Vec<_>>().join(", "), labels[0]));
            }
        }
    }
}
