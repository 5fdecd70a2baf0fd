//! The classes that only the passes need, beside those of [`classes`](crate::ir::classes).

#![allow(dead_code, reason = "the macro gives each class more than the passes use")]

use crate::ir::{CallKind, Function, Opcode, Sig, Signature, Value};

tablature_ir::classes! {
    /// A call of a function.
    Call = [Call];
    /// A later result of an instruction.
    LaterResult = [Result];
}

impl<'f> Call<'f> {
    #[inline(always)]
    pub fn sig(self) -> Sig {
        sig_of(self.inst())
    }

    #[inline(always)]
    pub fn signature(self) -> Signature<'f> {
        self.function().signature(self.sig())
    }

    #[inline(always)]
    pub fn is_of_kind(self, kind: CallKind) -> bool {
        self.inst().small == kind as u16
    }

    /// The call that only its own later results separate from an instruction.
    #[inline(always)]
    pub fn before(function: &'f Function, mut value: Value) -> Option<Call<'f>> {
        loop {
            value = function.prev(value)?;
            if !function.view(value).is::<LaterResult>() {
                return function.view(value).cast();
            }
        }
    }
}

impl<'f> LaterResult<'f> {
    #[inline(always)]
    pub fn producer(self) -> Value {
        self.inst().arg(0)
    }

    /// Its number among the producer's results.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.inst().words[1]
    }

    /// The one that stands right after a value.
    #[inline(always)]
    pub fn after(function: &'f Function, value: Value) -> Option<LaterResult<'f>> {
        function.view(function.next(value)?).cast()
    }
}

/// [`Call::sig`], of a copy that is kept while the function changes.
#[inline(always)]
pub fn sig_of(call: &crate::ir::Inst) -> Sig {
    Sig(call.words[2])
}
