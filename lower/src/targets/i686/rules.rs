//! The rules that are laid over x86-64's.

use super::hooks::HOOKS;
use super::isa::{KINDS, ROLES, rows};
use crate::authoring::backend::selection;
use tablature_isa_macros::rules;

mod pattern {
    pub use super::super::hooks::names::*;
    pub use crate::targets::x86_64::rules::pattern::*;
}

selection! { pub(super) const RULES for super::calls::SYSTEM_V: [OWN], hooks HOOKS; }

rules! { OWN;
    thread_by_call: ThreadLocalAddr()                  => Run(call_for_thread(it, word(it, 0)));
    caller_32:      ReturnAddr() where frame_pointer() => FrameAddr(frame, word(it, 0)), MovRm.W(out, displaced(frame, 4));
    va_start_32:    VaStart(list)                      => MovMr.W(mem(list), unnamed());
    table_notrack_32: BranchTable(i): I32 where protected()
        => GotTable(table, got()), AddRm.W(to, table, indexed(table, i, 2)), JmpNotrack32(to);
    table_32:       BranchTable(i): I32
        => GotTable(table, got()), AddRm.W(to, table, indexed(table, i, 2)), JmpM32(to);

    canary_32:      Canary()                           => ThreadWord(out, 20);
    exchange_words: CmpXchgWords(_, _, _, _, _)        => Run(exchange_words());
    rdtsc_words:    RdtscWords()                       => Rdtsc(out, out1);
    xgetbv_words:     XgetbvWords(c)                       => Xgetbv(out, out1, c);
    x87_to_i64:     X87ToI64(p)                        => Truncate(p, _);
}
