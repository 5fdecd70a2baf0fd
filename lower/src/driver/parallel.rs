//! Lowering on several threads.
//!
//! Reading a body may add symbols to the module, so reading and lowering take turns: one thread reads a round of
//! functions, all threads lower them, and they join the object in the order of the text. Inline assembly sees what
//! earlier functions' has defined, so one context lowers all the functions that have any, in that order.

use super::source::Source;
use super::{Lowered, Options};
use crate::ir::{Bytes, Function, Opcode};
use crate::{Code, Context, Target};
use std::sync::Mutex;
use std::thread;
use std::vec::Vec;

/// The values that a round holds for each thread: enough to hide the threads' start, and about a megabyte.
const ROUND: usize = 20_000;
const MOST_THREADS: usize = 64;

struct Job {
    function: Function,
    target: Target,
    code: Option<Code>,
}

pub(super) fn has_assembly(function: &Function) -> bool {
    let mut insts = function.blocks().flat_map(|block| function.insts(block)).map(|value| &function[value]);
    insts.any(|inst| inst.opcode == Opcode::InlineAsm && !function.bytes(Bytes(inst.words[1])).is_empty())
}

/// Lowers all functions, or gives up at any error.
pub(super) fn lower(source: &mut Source<'_>, lowered: &mut Lowered, options: &Options) -> Option<()> {
    let mut contexts: Vec<Context> = (0..options.jobs.get().min(MOST_THREADS)).map(|_| options.context()).collect();
    loop {
        let (mut jobs, mut values) = (Vec::new(), 0);
        while values < ROUND * contexts.len() {
            let mut function = Function::new();
            let Some(machine) = source.next(&mut function).ok()? else { break };
            values += function.value_count();
            jobs.push(Job { function, target: machine.target(), code: None });
        }
        if jobs.is_empty() {
            return Some(());
        }

        let (in_order, mut largest_first): (Vec<_>, Vec<_>) =
            jobs.iter_mut().partition(|job| has_assembly(&job.function));
        largest_first.sort_by_key(|job| job.function.value_count());
        let (module, queue) = (source.module(), Mutex::new(largest_first));
        let run = |context: &mut Context, job: &mut Job| {
            job.code = context.compile(&job.target, module, &mut job.function).ok().cloned();
        };
        let work = |context: &mut Context| {
            while let Some(job) = queue.lock().ok().and_then(|mut queue| queue.pop()) {
                run(context, job);
            }
        };
        let (own, others) = contexts.split_first_mut()?;
        thread::scope(|scope| {
            // A thread that the system refuses leaves its share to the others.
            others.iter_mut().for_each(|context| _ = thread::Builder::new().spawn_scoped(scope, || work(context)));
            in_order.into_iter().for_each(|job| run(own, job));
            work(own);
        });
        for job in jobs {
            lowered.add(module, &job.function, &job.code?).ok()?;
        }
    }
}
