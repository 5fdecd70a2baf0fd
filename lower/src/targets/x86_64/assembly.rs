//! The assembly language: prefixes, addresses, padding and relocations, in Intel syntax and by way of that in AT&T's.

use super::aliases::ALIASES;
use super::att;
use crate::assemble::aliases::{Aliases, among, split_mnemonic};
use crate::assemble::{Dialect, Line, Patch, Site, Spellings, Style, Vicinity, operands};
use crate::isa::x86_64::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::encodings::{Kind, Names, Spec};
use tablature_isa_macros::machine::Reg;

/// What the language makes of the processor's mode.
pub(crate) trait Mode: Overlaid {
    /// Whether addresses have 64 bits, and not 32.
    const IS_LONG: bool;
    /// The aliases that only this mode has.
    const ALIASES: Option<&Aliases> = None;
}

impl Mode for X86_64 {
    const IS_LONG: bool = true;
}

pub(crate) static DIALECT: Dialect = Dialect {
    style: Style {
        preamble: "\t.intel_syntax noprefix\n",
        long_branch: ("{disp32} ", LONG_BRANCH),
        address: "offset ",
        named_relocations: &[(super::platform::ABS32S, "R_X86_64_32S")],
        // GNU as or llvm-mc lacks a form of these, or gives it other bytes.
        amend: |text| {
            let unlike = "ljmp ljmpw ljmpq lcall lcallw lcallq jmpw callw pushw popw iretw salc sldt str lss lfs lgs";
            if among(unlike, text.split(' ').next().unwrap_or("")) {
                text.clear();
            }
        },
        keywords: "and or xor not mod shl shr eq ne lt le gt ge offset ptr short size type length flat byte word dword
                   fword qword mmword tbyte xword xmmword ymmword zmmword float double long opaque cs ds es fs gs ss ip
                   eip rip eiz riz flags eflags rflags dirflag fpsr fpcr mxcsr ssp fs_base gs_base st fp mm xmm ymm zmm
                   tmm k r cr dr db bnd",
        guards: |name| {
            (is_register(name) || GNU_KEYWORDS.whole(name).is_some())
                .then_some(["\t.att_syntax", "\t.intel_syntax noprefix"])
        },
        ..Style::PLAIN
    },
    word: 2,
    aligns_by_bytes: true,
    checks_features: false,
    registers: Names("rax rcx rdx rbx rsp rbp rsi rdi r8..15 xmm0..15"),
    pad,
    directive: directive::<X86_64>,
    // Only the assembler calls it, and it takes long to build.
    respell: if cfg!(feature = "assembler") { respell::<X86_64> } else { |_, _, _| Ok(()) },
    is_reserved: is_register,
    binds_exported: |row, _| [rows::Jmp, rows::Jmp8, rows::Jcc, rows::Jcc8].iter().any(|jump| jump.first == row),
    skip: Some(length::<true>),
    referent,
    relocate: relocate::<X86_64>,
    constraints: &super::constraints::CONSTRAINTS,
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..Dialect::of::<X86_64>()
};

/// What GNU as never takes for a symbol in Intel syntax, besides the registers that the rows have.
const GNU_KEYWORDS: Names = Names(
    "and or xor not mod shl shr eq ne lt le gt ge offset short near far flat byte word dword fword qword mmword tbyte
     oword xmmword ymmword zmmword eip rip eiz riz axl bxl cxl dxl xmm16..31 ymm0..31 zmm0..31 tmm0..7 k0..7
     bnd0..3 cr0..15 dr0..15 db0..15 tr0..7 r16..31 r16..31b r16..31w r16..31d",
);

/// The least length of a jump with a 32-bit distance.
const LONG_BRANCH: usize = 5;

/// The state in which the text is in Intel syntax.
pub(crate) const INTEL: u32 = 1;

const WAIT: u8 = 0x9b;
const ADDRESS_32: u8 = 0x67;
const SEGMENTS: &[(&str, u8)] = &[("es", 0x26), ("cs", 0x2e), ("ss", 0x36), ("ds", 0x3e), ("fs", 0x64), ("gs", 0x65)];
/// The other prefixes, in the order that GNU as gives them after a segment's.
const PREFIXES: &[(&str, u8)] = &[
    ("notrack", 0x3e),
    ("addr32", ADDRESS_32),
    ("data16", 0x66),
    ("rep repe repz xrelease", 0xf3),
    ("repne repnz bnd xacquire", 0xf2),
    ("lock", 0xf0),
    ("rex64 rex.w", 0x48),
];

/// The x87 instructions that are `wait` and then the one with an `n` after the `f`.
const WAITING: &str = "finit fclex fsave fstenv fstcw fstcww fstsw fstsww";
/// Those that ignore the upper half of a general register, or clear it, and so take it by its 64-bit name too. So do
/// their VEX forms.
const NARROWING: &str = "pmovmskb movmskps movmskpd pextrb pextrw pinsrb pinsrw extractps";
const STRINGS: &str = "movs stos lods scas cmps ins outs";
/// For each size: its accumulator, its name in Intel syntax, and the last letters of a string instruction.
const STRING_SIZES: [(&str, &str, &str); 4] =
    [("al", "byte", "b"), ("ax", "word", "w"), ("eax", "dword", "dl"), ("rax", "qword", "q")];

fn kind(spec: Spec) -> &'static Kind {
    &KINDS[spec.id() as usize]
}

/// The kind of general, vector or x87 register that `name` names, if any.
pub(super) fn register(name: &str) -> Option<&'static Kind> {
    [Gpr64, Gpr32, Gpr16, Gpr8, Xmm, Ymm, St, Mm].into_iter().map(kind).find(|kind| kind.names.whole(name).is_some())
}

pub(crate) fn is_register(name: &str) -> bool {
    register(name).is_some() || [Segment, Control, Watch].into_iter().any(|spec| kind(spec).names.whole(name).is_some())
}

/// The name at the size `to` of a register that is named at the size `from`.
fn resized(name: &str, from: Spec, to: Spec) -> Option<String> {
    Some(format!("{}", kind(to).names.of(kind(from).names.whole(name)?)?))
}

/// The `nop` of each length, as GNU as writes it. The rows would drop the displacements of zero.
const NOPS: [&[u8]; 11] = [
    b"\x90",
    b"\x66\x90",
    b"\x0f\x1f\0",
    b"\x0f\x1f\x40\0",
    b"\x0f\x1f\x44\0\0",
    b"\x66\x0f\x1f\x44\0\0",
    b"\x0f\x1f\x80\0\0\0\0",
    b"\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
];

/// Fills a gap as GNU as does, with the longest `nop`s first, and with a jump over them if they are many.
fn pad(mut gap: &mut [u8]) {
    if gap.len() >= 8 * NOPS.len() {
        let jump = if kind(Rel8).admits(gap.len() as i64) { rows::Jmp8.first } else { rows::Jmp.first };
        let length = encode(jump, &[gap.len() as u32, 0, 0, 0, 0, 0, 0, 0], gap.first_chunk_mut().unwrap());
        gap = &mut gap[length..];
    }
    gap.chunks_mut(NOPS.len()).for_each(|part| part.copy_from_slice(NOPS[part.len() - 1]));
}

pub(crate) fn directive<S: Mode>(state: &mut u32, name: &str, rest: &str) -> Option<Result<(), &'static str>> {
    match (name, rest) {
        (".intel_syntax", "" | "noprefix") => *state = INTEL,
        (".att_syntax", "" | "prefix") => *state = 0,
        (".code32" | ".code64", "") if S::IS_LONG == (name == ".code64") => {}
        (".code32", _) => return Some(Err("32-bit x86 needs an object of its own, for the target i686")),
        (".code64", _) => return Some(Err("x86-64 needs an object of its own")),
        (".code16", _) => return Some(Err("16-bit x86 is not supported")),
        _ => return None,
    }
    Some(Ok(()))
}

pub(crate) fn respell<S: Mode>(state: &mut u32, mut text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    if let Some((_, branch)) = text.split_at_checked(8).filter(|(mark, _)| mark.eq_ignore_ascii_case("{disp32}")) {
        (text, spellings.least_length) = (branch.trim_ascii_start(), LONG_BRANCH);
        text.starts_with(['j', 'J']).then_some(()).ok_or("only a jump takes `{disp32}`")?;
    }
    let (mut mnemonic, rest) = loop {
        let (word, rest) = split_mnemonic(text);
        let prefix = SEGMENTS.iter().chain(PREFIXES).find(|(names, _)| among(names, &word));
        let Some(&(_, byte)) = prefix else { break (word, rest) };
        add_prefix(spellings, byte)?;
        if rest.is_empty() {
            return Ok(());
        }
        text = rest;
    };
    if among(WAITING, &mnemonic) {
        add_prefix(spellings, WAIT)?;
        mnemonic = format!("fn{}", mnemonic[1..].replace("ww", "w"));
    } else if mnemonic == if S::IS_LONG { "jecxz" } else { "jcxz" } {
        add_prefix(spellings, ADDRESS_32)?;
        mnemonic = if S::IS_LONG { "jrcxz" } else { "jecxz" }.into();
    }
    let list = operands(rest);
    let forms = match string_instruction(&mnemonic, &list, S::IS_LONG) {
        Some(mnemonic) => [(mnemonic, Vec::new())].into(),
        None if *state == INTEL => [(mnemonic, list.into_iter().map(plain_operand).collect())].into(),
        None => att::to_intel(&mnemonic, &list, S::IS_LONG)?,
    };
    // The forms differ only in their mnemonics and sizes, so all need the same prefixes.
    let mut prefixes = Vec::new();
    for (mnemonic, mut list) in forms {
        prefixes.clear();
        let is_move = mnemonic == "mov" && list.iter().any(|operand| kind(Segment).names.whole(operand).is_some());
        let is_to_segment = is_move && kind(Segment).names.whole(&list[0]).is_some();
        for operand in &mut list {
            let narrow = resized(operand, Gpr64, Gpr32).filter(|_| {
                S::IS_LONG && (is_move || among(NARROWING, mnemonic.strip_prefix('v').unwrap_or(&mnemonic)))
            });
            let narrow = narrow.or_else(|| resized(operand, Gpr16, Gpr32).filter(|_| is_to_segment));
            *operand = narrow.unwrap_or_else(|| take_prefixes(operand, &mut prefixes, S::IS_LONG));
        }
        let text = list.join(", ");
        for aliases in [&ALIASES].into_iter().chain(S::ALIASES) {
            spellings
                .texts
                .extend(aliases.expand(&mnemonic, &text).iter().map(|form| form.spelt(&form.mnemonic, None)));
        }
        // Where only 32 bits of an address count, its displacement may be written without a sign.
        let wraps = prefixes.contains(&ADDRESS_32)
            || mnemonic == "lea" && !list.iter().any(|it| kind(Gpr64).names.whole(it).is_some());
        if let Some((address, rest)) = text.rsplit_once(']').filter(|_| wraps && S::IS_LONG) {
            spellings.add(format!("{mnemonic} {address} - 0x100000000]{rest}"), None);
        }
    }
    prefixes.into_iter().try_for_each(|byte| add_prefix(spellings, byte))
}

fn add_prefix(spellings: &mut Spellings, byte: u8) -> Result<(), &'static str> {
    spellings.sort_prefixes = Some(|bytes| {
        let known = || core::iter::once(WAIT).chain(SEGMENTS.iter().chain(PREFIXES).map(|&(_, byte)| byte));
        let rank = |byte: &u8| known().position(|prefix| prefix == *byte);
        // The last byte is no prefix, even if it is `wait`.
        let count = bytes.iter().take(bytes.len().saturating_sub(1)).map_while(rank).count();
        bytes[..count].sort_unstable_by_key(rank);
    });
    spellings.prefix.0.try_push(byte).map_err(|_| "too many prefixes")
}

/// The rows' mnemonic for a string instruction whose operands, in either syntax, are the ones that it implies.
fn string_instruction(mnemonic: &str, list: &[&str], is_long: bool) -> Option<String> {
    let (stem, ending) = STRINGS.split(' ').find_map(|stem| Some((stem, mnemonic.strip_prefix(stem)?)))?;
    let mut size = STRING_SIZES.iter().find(|size| ending.len() == 1 && size.2.contains(ending));
    (size.is_some() || ending.is_empty()).then_some(())?;
    // With a register for a result, `movsb` extends a sign.
    let has_accumulator = !matches!(stem, "movs" | "cmps" | "ins" | "outs");
    for operand in list {
        let operand = operand.to_ascii_lowercase().replace([' ', '\t', '%'], "");
        let (word, place) = operand.split_once("ptr").unwrap_or(("", &operand));
        let named = STRING_SIZES.iter().find(|size| size.1 == word || has_accumulator && size.0 == place);
        let implied = "es:(?di) (?di) ds:(?si) (?si) es:[?di] [?di] ds:[?si] [?si] dx (dx)";
        let is_implied = among(&implied.replace('?', if is_long { "r" } else { "e" }), place);
        let is_size = named.is_some_and(|named| named.0 == place);
        ((is_implied || is_size) && named.zip(size).is_none_or(|(named, size)| named == size)).then_some(())?;
        size = size.or(named);
    }
    Some(format!("{stem}{}", &size?.2[..1]))
}

/// What follows `word` at the start of `text`, in any letter case.
fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let is_whole = word.ends_with(':') || rest.starts_with([' ', '\t']);
    (is_whole && start.eq_ignore_ascii_case(word)).then(|| rest.trim_ascii_start())
}

/// An operand in Intel syntax, as the rows spell it.
fn plain_operand(text: &str) -> String {
    if let Some(value) = after(text, "offset") {
        return format!("#{}", after(value, "flat:").unwrap_or(value));
    }
    let text = after(text, "short").or_else(|| after(after(text, "near")?, "ptr")).unwrap_or(text);
    // GCC writes `[QWORD PTR 8[rax]]` for a branch.
    let inner = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
    let text = inner.filter(|inner| after(inner, "qword").or(after(inner, "dword")).is_some()).unwrap_or(text);
    match text.rsplit_once(']').filter(|_| !text.contains('"')) {
        Some((address, terms)) => format!("{}{terms}]", address.replace("][", "+")),
        None => text.into(),
    }
}

/// An operand without what prefixes stand for, if it is an address: its segment, and the size of its registers.
fn take_prefixes(text: &str, prefixes: &mut Vec<u8>, is_long: bool) -> String {
    let name = |before: &str| before.trim_ascii_end().len().checked_sub(2);
    let segment = text.split_once(':').filter(|(before, _)| !before.contains('"')).and_then(|(before, rest)| {
        let (before, name) = before.split_at_checked(name(before)?)?;
        let &(_, byte) = SEGMENTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim_ascii()))?;
        let is_bare = !before.contains('[') && !rest.contains('[');
        Some((byte, if is_bare { format!("{before}[{rest}]") } else { format!("{before}{rest}") }))
    });
    let text = segment.as_ref().map_or(text, |(_, text)| text);

    let (mut plain, mut base, mut has_wide) = (String::new(), None, false);
    let (mut is_inside, mut depth, mut is_quoted) = (false, 0, false);
    for part in text.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric() && !"_.$@".contains(letter)) {
        let word = part.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric() && !"_.$@".contains(letter));
        let is_term = is_inside && depth == 0 && !is_quoted;
        let wide = resized(word, Gpr32, Gpr64).filter(|_| is_term && is_long);
        if wide.is_some() && !prefixes.contains(&ADDRESS_32) {
            prefixes.push(ADDRESS_32);
        }
        has_wide |= is_term && kind(Gpr64).names.whole(word).is_some();
        let (word, end) = (wide.as_deref().unwrap_or(word), &part[word.len()..]);
        base = base.or(kind(if is_long { Gpr64 } else { Gpr32 })
            .names
            .whole(word)
            .filter(|_| is_term && end != "*")
            .map(Reg::of));
        match end {
            "\"" if !plain.ends_with('\\') || !word.is_empty() => is_quoted = !is_quoted,
            "[" if !is_quoted => is_inside = true,
            "(" if !is_quoted => depth += 1,
            ")" if !is_quoted => depth -= 1,
            _ => {}
        }
        plain.extend([word, end]);
    }
    // No row takes registers of both sizes.
    if has_wide && prefixes.contains(&ADDRESS_32) {
        return text.into();
    }
    let default = SEGMENTS[if matches!(base, Some(RSP | RBP)) { 2 } else { 3 }].1;
    prefixes.extend(segment.as_ref().map(|&(byte, _)| byte).filter(|&byte| byte != default));
    plain
}

/// An address that counts from `rip`, is absolute, or in a stub of 32-bit code counts from the table in `ebx`.
fn referent(line: &Line<'_>, around: &Vicinity<'_>) -> Option<u64> {
    let (before, rest) = line.text.as_ref()?.split_once('[')?;
    let sum = rest.split_once(']').filter(|_| !before.ends_with(':'))?.0;
    let (base, displacement) = match sum.split_at_checked(3) {
        Some(("rip", rest)) => (line.address.wrapping_add(line.bytes.len() as u64), rest),
        Some(("ebx", rest)) => (around.table?, rest),
        _ => (around.is_linked.then_some(0)?, sum),
    };
    Some(base.wrapping_add_signed(if displacement.is_empty() {
        0
    } else {
        displacement.replace(' ', "").parse().ok()?
    }))
}

/// Finds the operand's bytes, which are a plain number. Its size and operator then give the relocation.
pub(super) fn relocate<S: Overlaid>(site: &Site<'_>) -> Option<Patch> {
    let is_stub = site.kind == Rel32.id() && !site.is_direct && site.operator == "{}";
    find_patch::<S>(&Site { operator: if is_stub { "{}@plt" } else { site.operator }, ..*site })
}

/// The same, where a branch goes by way of the PLT only if it says so.
pub(crate) fn find_patch<S: Overlaid>(site: &Site<'_>) -> Option<Patch> {
    let immediate = S::OVERLAY.has(site.row).then(|| S::OVERLAY.immediate_bytes(site.row, site.slots))?;
    let memory = S::OVERLAY.memory_slot(site.row).filter(|base| base + 3 == site.slot);
    let spec = [Rel32, Simm32, Imm8, Imm16, Imm32, Imm64].into_iter().find(|spec| spec.id() == site.kind)?;
    let is_label = site.kind == Rel32.id();
    let is_relative = is_label || memory.is_some_and(|base| Reg::of(site.slots[base]) == RIP);
    let is_absolute =
        [rows::MovabsLoad, rows::MovabsStore].iter().any(|rows| (rows.at(B)..=rows.at(X)).contains(&site.row));
    // In a far address, two bytes of segment follow the offset.
    let own = if immediate == 6 { 4 } else { immediate };
    let (bytes, from_end) = if memory.is_some() { (4, immediate + 4) } else { (own, immediate) };
    // In Intel syntax a bare symbol is not its address.
    let is_meant = if is_label {
        matches!(site.operator, "{}" | "{}@plt")
    } else {
        memory.is_some() || site.is_marked || is_absolute
    };
    (is_meant && 8 * bytes == usize::from(kind(spec).field.bits)).then_some(())?;
    let kind = site.plain_number(bytes, is_relative, site.kind == Simm32.id())?;
    let bias = if is_relative { -(from_end as i64) } else { 0 };
    Some(Patch { offset: site.length - from_end, bias, ..Patch::new(kind) })
}
