//! State machines with irreducible flow, whose many variables pass through a phi in each state.

use super::Writer;

impl Writer<'_> {
    pub(super) fn state_machine(&mut self) {
        let (states, variables) = (3 + self.dice.below(6), self.dice.pick(&[5, 12, 20, 70]));
        // Each edge: its target, the name of its source, and the variables there. The first is the fuel.
        let mut edges = Vec::<(usize, String, Vec<String>)>::new();
        self.line("entry:\n%fuel = mul %n, 5\n%way = and %x, 7");
        let mut given = vec!["%fuel".to_owned()];
        given.extend(
            (1..variables).map(|at| if at % 3 == 0 { at.to_string() } else { self.emit(format!("add %x, {at}")) }),
        );
        let cases = Vec::from_iter((1..states).map(|state| format!("{state}: s{state}")));
        self.line(format!("switch %way, [{}], s0", cases.join(", ")));
        edges.extend((0..states).map(|state| (state, "entry".into(), given.clone())));
        for state in 0..states {
            self.line(format!("s{state}:\n<{state}>"));
            let mut values = Vec::from_iter((0..variables).map(|at| format!("%s{state}.{at}")));
            values[0] = self.emit(format!("sub {}, 1", values[0]));
            for _ in 0..self.dice.below(4) {
                let [a, b] = [0; 2].map(|_| 1 + self.dice.below(variables - 1));
                match self.dice.below(8) {
                    0 => self.line("call @clobber()"),
                    1 => values.swap(a, b),
                    2 => values[a] = values[b].clone(),
                    _ => values[a] = self.mix(&values[a], &values[b]),
                }
            }
            let is_spent = self.emit(format!("icmp eq {}, 0", values[0]));
            self.line(format!("branch {is_spent}, s{states}, t{state}\nt{state}:"));
            edges.push((states, format!("s{state}"), values.clone()));
            let (first, tested) = (self.dice.below(states), self.dice.pick(&values));
            let second = (first + 1 + self.dice.below(states - 1)) % states;
            let is_less = self.emit(format!("icmp slt {tested}, %x"));
            self.line(format!("branch {is_less}, s{first}, s{second}"));
            edges.extend([first, second].map(|to| (to, format!("t{state}"), values.clone())));
        }
        self.line(format!("s{states}:\n<{states}>"));
        let sum = (0..variables).fold("%x".to_owned(), |sum, at| self.mix(&sum, &format!("%s{states}.{at}")));
        self.line(format!("return {sum}"));
        for state in 0..=states {
            let phis = (0..variables).map(|at| {
                let ways =
                    edges.iter().filter(|edge| edge.0 == state).map(|edge| format!("{}: {}", edge.1, edge.2[at]));
                format!("%s{state}.{at} = phi.i32 [{}]\n", Vec::from_iter(ways).join(", "))
            });
            self.text = self.text.replace(&format!("<{state}>"), &String::from_iter(phis));
        }
    }
}
