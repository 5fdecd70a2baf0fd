//! Other ways to write A32 instructions, which are tried before Cortex-M's. The mnemonics here have no condition.

use super::thumb::aliases::ALIASES as BASE;
use crate::assemble::aliases::aliases;

aliases! {
    is_reserved: BASE.is_reserved;

    preferred {}

    fallbacks {
        "trap"                                  => "udf #65006";
        "adr D, #L"                             => "add D, pc, #(L) - (. + 8)";
        "ldmfa|ldmed|stmfa|stmed Z"             => "ldmda|ldmib|stmib|stmda Z";
        "ldm|ldmfd|ldmea|stm|stmea|stmfd Z"     => "ldmia|ldmia|ldmdb|stmia|stmia|stmdb Z";
        "srs|srsea|srsfd|srsfa|srsed Z"         => "srsia|srsia|srsdb|srsib|srsda Z";
        "rfe|rfefd|rfeea|rfefa|rfeed Z"         => "rfeia|rfeia|rfedb|rfeda|rfeib Z";
        "srsia|srsdb|srsib|srsda #M!"           => "= sp!, #M";
        "srsia|srsdb|srsib|srsda #M"            => "= sp, #M";
        "ldrt|ldrbt|ldrht|ldrsbt|ldrsht T, [N]" => "= T, [N], #0";
        "strt|strbt|strht T, [N]"               => "= T, [N], #0";
        "ldrex T, [N, #0]"                      => "= T, [N]";
        "strex D, T, [N, #0]"                   => "= D, T, [N]";
        "rsc|rscs D, M"                         => "= D, D, M";
    }
}
