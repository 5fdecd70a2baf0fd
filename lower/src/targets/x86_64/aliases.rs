//! Other ways to write instructions, in Intel syntax.

use super::assembly::is_register;
use crate::assemble::aliases::aliases;

aliases! {
    is_reserved: is_register;

    preferred {
        "xchg A, B"     => "= B, A";
        "xchg rax, rax" => "nop";
        "int #3"        => "int3";
    }

    fallbacks {
        // Other names.
        "cbtw|cwtl|cltq|cwtd|cltd|cqto"                  => "cbw|cwde|cdqe|cwd|cdq|cqo";
        "pushf|popf|fwait|ud2a|xlat"                     => "pushfq|popfq|wait|ud2|xlatb";
        "lret|lretl|lretq|iret|iretl|sysretl|sysexitl"   => "retf|retf|retfq|iretd|iretd|sysret|sysexit";
        "lret|lretl|lretq A"                             => "retf|retf|retfq A";
        "push|pop word ptr A"                            => "pushw|popw A";
        "call|jmp fword ptr A"                           => "lcall|ljmp A";
        "loopz|loopnz|fxsaveq|fxrstorq|xsaveq|xrstorq Z" => "loope|loopne|fxsave64|fxrstor64|xsave64|xrstor64 Z";
        "fcmovnae|fcmovna|fcmovae|fcmova Z"              => "fcmovb|fcmovbe|fcmovnb|fcmovnbe Z";
        "movsx A, dword ptr B"                           => "movsxd A, dword ptr B";
        "movsx A, eB"                                    => "movsxd A, eB";
        "movsx A, rB"                                    => "movsxd A, rB";
        "pclmullqlqdq A, B"                              => "pclmulqdq A, B, 0x00";
        "pclmulhqlqdq A, B"                              => "pclmulqdq A, B, 0x01";
        "pclmullqhqdq A, B"                              => "pclmulqdq A, B, 0x10";
        "pclmulhqhqdq A, B"                              => "pclmulqdq A, B, 0x11";
        "vpclmullqlqdq A, B, C"                          => "vpclmulqdq A, B, C, 0x00";
        "vpclmulhqlqdq A, B, C"                          => "vpclmulqdq A, B, C, 0x01";
        "vpclmullqhqdq A, B, C"                          => "vpclmulqdq A, B, C, 0x10";
        "vpclmulhqhqdq A, B, C"                          => "vpclmulqdq A, B, C, 0x11";

        // Operands that may be left out, or added.
        "shld|shrd A, B"        => "= A, B, cl";
        "div|idiv al, B"        => "= B";
        "div|idiv ax, B"        => "= B";
        "div|idiv eax, B"       => "= B";
        "div|idiv rax, B"       => "= B";
        "fadd|fmul"             => "faddp|fmulp";
        "faddp|fmulp|fsubp|fsubrp|fdivp|fdivrp|fxch" => "= st(1)";
        "fcom|fcomp|fucom|fucomp|fcomi|fcomip|fucomi|fucomip" => "= st(1)";
        "faddp|fmulp st, A"     => "= A";
        "fnstsw"                => "= ax";
        "monitor edx, ecx, rax" => "=";
        "mwait ecx, eax"        => "=";
        "vmrun|vmload|vmsave rax" => "=";
        "lea A, #I"             => "= A, [I]";
        "mov A, [I]"            => "movabs A, [I]";
        "mov [I], A"            => "movabs [I], A";
    }
}
