//! Builds webs from exact liveness, so that all the members of one can share a spill slot.
//!
//! Two values interfere if one is live where the other is defined. That is found only within the first, coarse webs, where it
//! is rare. Then each phi is joined with its arguments, on the most frequent edges first, unless members of the two sides interfere.

use crate::ir::{Buffer, OutOfMemory, Short};
use crate::records::body::*;
use tablature_isa_macros::machine::Reg;

#[derive(Clone, Copy)]
struct Member {
    value: u32,
    home: u32,
    /// The position from which it is live. A phi's lies before its block.
    start: u32,
    spans: Run,
    /// The member before it in its coarse web.
    next: u32,
    /// The first and the last of its conflicts, and their count. Those of a web are with its root.
    conflicts: [u32; 3],
}

/// A member's part of a block.
#[derive(Clone, Copy)]
struct Span {
    member: u32,
    block: u32,
    /// The position of its last read there, or `NONE` if it lives on.
    end: u32,
    /// Another span of this coarse web in this block.
    next: u32,
}

#[derive(Default)]
pub(super) struct Coalescer {
    members: Buffer<Member>,
    spans: Buffer<Span>,
    /// For each coarse web, its last member.
    lasts: Buffer<u32>,
    /// For each block, the last span of the coarse web at hand.
    latest: Buffer<u32>,
    /// Lists of members, each with the next in its list.
    conflicts: Buffer<(u32, u32)>,
    edges: Buffer<u32>,
}

impl Coalescer {
    pub fn start(&mut self, body: &Body) -> Result<(), OutOfMemory> {
        self.members.clear();
        self.spans.clear();
        self.conflicts.clear();
        self.lasts.reset(body.webs.len(), NONE)?;
        self.latest.reset(body.blocks.len(), NONE)
    }

    pub fn add_member(&mut self, body: &Body, value: u32, home: u32) -> Result<(), OutOfMemory> {
        let (start, spans) = (body.virtuals[value as usize].def.get(), Run(self.spans.count(), self.spans.count()));
        self.members.push(Member { value, home, start, spans, next: NONE, conflicts: [NONE, NONE, 0] })
    }

    /// Adds a span to the last member.
    pub fn add_span(&mut self, block: u32, end: u32) -> Result<(), OutOfMemory> {
        let member = self.members.count() - 1;
        self.members[member as usize].spans.1 += 1;
        self.spans.push(Span { member, block, end, next: NONE })
    }

    /// Says whether the budget has lasted.
    pub fn find_conflicts(&mut self, body: &mut Body, budget: &mut usize) -> Result<bool, OutOfMemory> {
        // Members come in the order of their values.
        for phi in body.phis.iter() {
            if let Ok(at) = self.members.binary_search_by_key(&phi.value, |member| member.value) {
                self.members[at].start -= 1;
            }
        }
        for (at, member) in (0..).zip(self.members.iter_mut()) {
            let web = body.find_web(body.virtuals[member.value as usize].web.get());
            member.next = core::mem::replace(&mut self.lasts[web as usize], at);
        }
        for web in 0..self.lasts.len() {
            self.each_member(web, |this, member| {
                for at in this.members[member as usize].spans.range() {
                    let span = &mut this.spans[at];
                    span.next = core::mem::replace(&mut this.latest[span.block as usize], at as u32);
                }
                Ok(())
            })?;
            self.each_member(web, |this, member| this.add_conflicts(member, budget))?;
            self.each_member(web, |this, member| {
                let spans = &this.spans[this.members[member as usize].spans.range()];
                spans.iter().for_each(|span| this.latest[span.block as usize] = NONE);
                Ok(())
            })?;
        }
        Ok(*budget > 0)
    }

    fn each_member(
        &mut self,
        web: usize,
        mut visit: impl FnMut(&mut Self, u32) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let mut member = self.lasts[web];
        while member != NONE {
            visit(self, member)?;
            member = self.members[member as usize].next;
        }
        Ok(())
    }

    /// Notes the members that are live where one is defined.
    fn add_conflicts(&mut self, member: u32, budget: &mut usize) -> Result<(), OutOfMemory> {
        let Member { home, start, .. } = self.members[member as usize];
        let mut at = self.latest[home as usize];
        while let Some(&Span { member: other, end, next, .. }) = self.spans.get(at as usize).filter(|_| *budget > 0) {
            if other != member && (self.members[other as usize].start..end).contains(&start) {
                for (one, other) in [(member, other), (other, member)] {
                    self.conflicts.push((other, NONE))?;
                    self.append(one, [self.conflicts.count() - 1, self.conflicts.count() - 1, 1]);
                }
            }
            (at, *budget) = (next, *budget - 1);
        }
        Ok(())
    }

    fn append(&mut self, member: u32, more: [u32; 3]) {
        let own = &mut self.members[member as usize].conflicts;
        match self.conflicts.get_mut(own[1] as usize) {
            _ if more[2] == 0 => {}
            Some(last) => (last.1, own[1], own[2]) = (more[0], more[1], own[2] + more[2]),
            None => *own = more,
        }
    }

    /// Gives each member a web of its own, and joins those.
    pub fn join_webs(&mut self, body: &mut Body, budget: &mut usize) -> Result<(), OutOfMemory> {
        let first = body.webs.count();
        body.virtuals.iter_mut().for_each(|it| it.facts.remove(Facts::IN_WEB));
        for (web, member) in (first..).zip(self.members.iter()) {
            let (owner, active) = (Short::NONE, [Short::NONE; 3]);
            body.webs.push(Web { parent: web.into(), owner, active, pinned: Short::new(0), hint: Reg::NONE })?;
            let it = &mut body.virtuals[member.value as usize];
            it.facts |= Facts::IN_WEB;
            // A value that only follows a member's hint goes on to find one.
            let coarse = core::mem::replace(&mut it.web, web.into());
            body.webs[coarse.index()].parent = web.into();
        }
        self.edges.clear();
        for (at, edge) in (0..).zip(body.edges.iter()) {
            if !body.blocks[edge.to as usize].phis.is_empty() {
                self.edges.push(at)?;
            }
        }
        let rank = |&at: &u32| u64::from(!body.edges[at as usize].frequency) << 32 | u64::from(at);
        crate::records::sort::by_distinct_key(&mut self.edges, rank);
        for at in 0..self.edges.len() {
            let Edge { to, arguments, .. } = body.edges[self.edges[at] as usize];
            for (phi, argument) in body.blocks[to as usize].phis.range().zip(arguments as usize..) {
                let web =
                    |value: u32| body.virtuals.get(value as usize).filter(|it| it.is(Facts::IN_WEB)).map(|it| it.web);
                if let (Some(one), Some(other)) = (web(body.phis[phi].value), web(body.arguments[argument])) {
                    self.join(body, first, [one, other].map(Short::get), budget);
                }
            }
        }
        body.has_exact_webs = true;
        self.weigh(body)
    }

    /// Notes how often each web is written. An argument that only goes on in its own web needs no register, so it weighs as
    /// much as the reads that it leads to.
    fn weigh(&self, body: &mut Body) -> Result<(), OutOfMemory> {
        body.web_writes.reset(body.webs.len(), 0)?;
        for member in self.members.iter() {
            let web = body.find_web(body.virtuals[member.value as usize].web.get());
            let (it, writes) = (&mut body.virtuals[member.value as usize], &mut body.web_writes[web as usize]);
            it.web = web.into();
            if it.def == member.start {
                *writes = writes.saturating_add(body.blocks[member.home as usize].frequency);
            }
        }
        let Body { blocks, edges, phis, arguments, virtuals, web_writes, .. } = body;
        for adds in [false, true] {
            for (from, edge) in
                blocks.iter().rev().flat_map(|it| edges[it.edges.range()].iter().map(move |edge| (it, edge)))
            {
                let to = &blocks[edge.to as usize];
                for (phi, &argument) in phis[to.phis.range()].iter().zip(&arguments[edge.arguments as usize..]) {
                    let Virtual { web, weight, facts, .. } = virtuals[phi.value as usize];
                    let Some(it) = virtuals.get_mut(argument as usize).filter(|_| facts.contains(Facts::IN_WEB)) else {
                        continue;
                    };
                    match (it.is(Facts::IN_WEB) && it.web == web, adds) {
                        (true, false) => it.weight = it.weight.saturating_sub(from.frequency),
                        (true, true) => {
                            let share = u64::from(weight) * u64::from(edge.frequency)
                                / u64::from(to.frequency.max(edge.frequency));
                            it.weight = it.weight.saturating_add(share as u32);
                        }
                        (false, false) => {
                            web_writes[web.index()] = web_writes[web.index()].saturating_add(edge.frequency)
                        }
                        (false, true) => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Joins two webs unless they interfere. `first` is the web of the first member.
    fn join(&mut self, body: &mut Body, first: u32, webs: [u32; 2], budget: &mut usize) {
        let [mut few, mut many] = webs.map(|web| body.find_web(web) - first);
        if self.members[few as usize].conflicts[2] > self.members[many as usize].conflicts[2] {
            (few, many) = (many, few);
        }
        let conflicts = self.members[few as usize].conflicts;
        let Some(left) = budget.checked_sub(conflicts[2] as usize).filter(|_| few != many) else { return };
        *budget = left;
        let all = &self.conflicts;
        let mut others = core::iter::successors(all.get(conflicts[0] as usize), |it| all.get(it.1 as usize));
        if others.all(|&(other, _)| body.find_web(first + other) != first + many) {
            body.webs[(first + few) as usize].parent = (first + many).into();
            self.append(many, conflicts);
        }
    }
}
