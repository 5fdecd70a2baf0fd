//! Reads each row's pattern, in const evaluation and in one pass over its text, into the record that encodes it.

use tablature_isa_macros::encodings::{Class, Fact, Facts, Fault, Instance};

use super::operands::{B, D, H, KINDS, PD, S, X};
use super::{AH, DECLARED, ROW_COUNT};

/// What follows the opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModRm {
    None,
    Register,
    Memory,
}

/// What the bytes after the opcode and the address hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    OneSlot,
    Label,
    /// A number of 64 bits, or two numbers.
    TwoSlots,
}

/// The bits of a REX prefix, as they lie above the ModRM byte in [`Entry::head`].
pub(super) mod rex {
    pub const B: u16 = 1 << 8;
    pub const X: u16 = 2 << 8;
    pub const R: u16 = 4 << 8;
    pub const W: u16 = 8 << 8;
    /// No bit of the prefix, but a byte register that needs it to be there.
    pub const EMPTY: u16 = 16 << 8;
}

/// How one row is encoded. An operand that is absent has a mask or a length of 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    /// The fixed bits of REX and ModRM.
    pub head: u16,
    /// The bits of those that the registers in the slots `reg` and `rm` give.
    pub reg_mask: u16,
    pub rm_mask: u16,
    pub prefixes: [u8; 2],
    pub escapes: [u8; 2],
    pub prefix_count: u8,
    pub escape_count: u8,
    pub reg: u8,
    pub rm: u8,
    pub modrm: ModRm,
    pub opcode: u8,
    /// The slot and the bits of it that are added to the opcode.
    pub plus: u8,
    pub plus_mask: u8,
    pub immediate: u8,
    pub immediate_bytes: u8,
    pub content: Content,
    /// How far up its byte the immediate lies: 4 for a register, and else 0.
    pub immediate_shift: u8,
    /// The shorter opcodes.
    pub for_byte: u8,
    pub for_accumulator: u8,
    pub for_one: u8,
    /// With a VEX prefix, the slot of its register, or [`Entry::VEX_ALONE`]; else [`Entry::LEGACY`].
    pub vex: u8,
    /// The L bit of that prefix.
    pub is_long: bool,
    pub standing: Standing,
}

/// What the decoder makes of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Plain,
    Alias,
    Synonym,
}

/// The part of a row that is at fault, and what is wrong with it.
type Error = (&'static str, &'static str);

impl Entry {
    pub const LEGACY: u8 = 0xff;
    pub const VEX_ALONE: u8 = 8;
    pub const NONE: Entry = Entry {
        head: 0,
        reg_mask: 0,
        rm_mask: 0,
        prefixes: [0; 2],
        escapes: [0; 2],
        prefix_count: 0,
        escape_count: 0,
        reg: 0,
        rm: 0,
        modrm: ModRm::None,
        opcode: 0,
        plus: 0,
        plus_mask: 0,
        immediate: 0,
        immediate_bytes: 0,
        content: Content::OneSlot,
        immediate_shift: 0,
        for_byte: 0,
        for_accumulator: 0,
        for_one: 0,
        vex: Entry::LEGACY,
        is_long: false,
        standing: Standing::Synonym,
    };

    /// The opcode map: 0, or 1 to 3 for `0F`, `0F 38` and `0F 3A`.
    pub const fn map(&self) -> u8 {
        self.escape_count + (self.escapes[1] == 0x3a) as u8
    }

    /// The bytes of the first immediate, which are all of them unless there are two.
    pub const fn first_bytes(&self) -> u8 {
        match self.immediate_bytes {
            3 => 2,
            6 => 4,
            all => all,
        }
    }

    /// The slot of the second immediate, if there is one.
    pub const fn second_immediate(&self) -> Option<u8> {
        if self.first_bytes() < self.immediate_bytes { Some(self.immediate + 1) } else { None }
    }

    /// Tells all of it.
    pub fn tell(&self, note: &mut Facts<'_>) {
        let decoding = match self.standing {
            Standing::Plain => "plain",
            Standing::Alias => "alias",
            Standing::Synonym => "synonym",
        };
        let (has_modrm, is_doubled) = (self.modrm != ModRm::None, self.rm_mask & rex::R != 0);
        let has_rm = self.modrm == ModRm::Memory || has_modrm && self.rm_mask != 0;
        let reg = if is_doubled { Some(self.rm) } else { (self.reg_mask != 0).then_some(self.reg) };
        let shorter = |opcode: u8| Fact::Number((opcode != 0).then_some(opcode));
        note("scheme", Fact::Word("x86"));
        note("decoding", Fact::Word(decoding));
        note("prefixes", Fact::Bytes(&self.prefixes[..self.prefix_count.into()]));
        note("escapes", Fact::Bytes(&self.escapes[..self.escape_count.into()]));
        note("opcode", Fact::Number(Some(self.opcode)));
        note("rex_w", Fact::Flag(self.head & rex::W != 0));
        note("vex", Fact::Flag(self.vex != Entry::LEGACY));
        note("vex_l", Fact::Flag(self.is_long));
        note("vvvv", Fact::Operand((self.vex < Entry::VEX_ALONE).then_some(self.vex)));
        note("in_opcode", Fact::Operand((self.plus_mask != 0).then_some(self.plus)));
        note("modrm", Fact::Number(has_modrm.then_some(self.head as u8)));
        note("reg", Fact::Operand(reg));
        note("rm", Fact::Operand(has_rm.then_some(self.rm)));
        note("immediate", Fact::Operand((self.immediate_bytes != 0).then_some(self.immediate)));
        note("second_immediate", Fact::Operand(self.second_immediate()));
        note("immediate_bytes", Fact::Number(Some(self.immediate_bytes)));
        note("opcode_for_byte", shorter(self.for_byte));
        note("opcode_for_accumulator", shorter(self.for_accumulator));
        note("opcode_for_one", shorter(self.for_one));
    }
}

/// Where the pattern wants its registers.
enum Places {
    Nowhere,
    Opcode,
    Rm,
    RegFirst,
    RmFirst,
    Doubled,
}

const fn hex(digit: u8) -> u8 {
    if digit <= b'9' { digit - b'0' } else { digit - b'A' + 10 }
}

/// Takes in the words of the pattern, and says where registers go.
const fn read(instance: &Instance, entry: &mut Entry) -> Result<Places, Error> {
    let Instance { row, size: choice, .. } = *instance;
    let size = if row.sizes.is_empty() { u8::MAX } else { row.sizes[choice as usize].id };
    let (mut text, mut places) = (row.bits.as_bytes(), Places::Nowhere);
    // The opcode, and then the shorter ones.
    let (mut opcodes, mut which, mut seen) = ([0; 4], 0, false);
    let mut braces = None;
    while let [next, after @ ..] = text {
        let (mut prefix, mut skip) = (0, true);
        match (*next, braces) {
            (b'{', None) => braces = Some(0),
            (b'|', Some(passed)) => braces = Some(passed + 1),
            (b'}', Some(passed)) if passed as usize + 1 == row.sizes.len() => braces = None,
            (b'}', _) => return Err((row.bits, "needs one choice for each size of the row")),
            (b' ', _) => {}
            (_, Some(passed)) if passed != choice => {}
            _ => skip = false,
        }
        if skip {
            text = after;
            continue;
        }
        text = match text {
            [high @ (b'0'..=b'9' | b'A'..=b'F'), low @ (b'0'..=b'9' | b'A'..=b'F'), rest @ ..] => {
                match hex(*high) << 4 | hex(*low) {
                    byte if which != 0 => opcodes[which] = byte,
                    byte @ 0xc0.. if seen && matches!(entry.modrm, ModRm::None) => {
                        (entry.modrm, entry.head) = (ModRm::Register, entry.head | byte as u16);
                    }
                    _ if seen => return Err((row.bits, "has too many bytes")),
                    byte @ (0x3e | 0x66 | 0xf0 | 0xf2 | 0xf3) if entry.escape_count == 0 => prefix = byte,
                    0x0f if entry.escape_count == 0 => (entry.escapes[0], entry.escape_count) = (0x0f, 1),
                    byte @ (0x38 | 0x3a) if entry.escape_count == 1 => {
                        (entry.escapes[1], entry.escape_count) = (byte, 2)
                    }
                    byte => (opcodes[0], seen) = (byte, true),
                }
                rest
            }
            [b'/', field, rest @ ..] => {
                entry.modrm = ModRm::Register;
                entry.head |= if let b'0'..=b'7' = field { 0xc0 | (hex(*field) as u16) << 3 } else { 0xc0 };
                places = match field {
                    b'r' => Places::RegFirst,
                    b'm' => Places::RmFirst,
                    b'd' => Places::Doubled,
                    b'0'..=b'7' => Places::Rm,
                    _ => break,
                };
                rest
            }
            [b'O', b'S', b'Z', rest @ ..] => {
                prefix = if size == H.id { 0x66 } else { 0 };
                entry.head |= if size == X.id { rex::W } else { 0 };
                rest
            }
            [b'S', b'S', b'E', rest @ ..] => {
                prefix = if size == S.id {
                    0xf3
                } else if size == D.id {
                    0xf2
                } else {
                    0x66 * (size == PD.id) as u8
                };
                rest
            }
            [b'i', b's', b'4', rest @ ..] => ((entry.immediate_bytes, entry.immediate_shift) = (1, 4), rest).1,
            [b'i', b'w', b' ', b'i', b'b', rest @ ..] => (entry.immediate_bytes = 3, rest).1,
            [b'i', b'd', b' ', b'i', b'w', rest @ ..] => (entry.immediate_bytes = 6, rest).1,
            [b'i', width @ (b'b' | b'w' | b'd' | b'o' | b'z'), rest @ ..] => {
                entry.immediate_bytes = match width {
                    b'b' => 1,
                    b'w' => 2,
                    b'o' => 8,
                    b'z' if size == B.id => 1,
                    b'z' if size == H.id => 2,
                    _ => 4,
                };
                rest
            }
            [b'+', b's', rest @ ..] => {
                opcodes[0] += (size == S.id || size == D.id) as u8;
                entry.head |= if size == D.id || size == PD.id { rex::W } else { 0 };
                rest
            }
            [b'+', b'w', rest @ ..] => (opcodes[which] += (size != B.id) as u8, rest).1,
            [b'+', b'8', b'w', rest @ ..] => (opcodes[which] += 8 * (size != B.id) as u8, rest).1,
            [b'+', b'r', rest @ ..] => (places = Places::Opcode, rest).1,
            [b'+', b'c', b'c', rest @ ..] => (entry.plus_mask = 15, rest).1,
            [b'R', b'E', b'X', b'.', b'W', rest @ ..] => (entry.head |= rex::W, rest).1,
            [b'.', b'2', b'5', b'6', rest @ ..] => (entry.is_long = true, rest).1,
            [b'V', b'E', b'X', rest @ ..] => (entry.vex = Entry::VEX_ALONE, rest).1,
            [b's', b'8', b':', rest @ ..] => (which = 1, rest).1,
            [b'a', b'x', b':', rest @ ..] => (which = 2, rest).1,
            [b'o', b'n', b'e', b':', rest @ ..] => (which = 3, rest).1,
            [b'a', b'l', b'i', b'a', b's', rest @ ..] => (entry.standing = Standing::Alias, rest).1,
            [b's', b'y', b'n', b'o', b'n', b'y', b'm', rest @ ..] => (entry.standing = Standing::Synonym, rest).1,
            _ => break,
        };
        if prefix != 0 {
            if entry.prefix_count == 2 {
                return Err((row.bits, "has over two prefixes"));
            }
            entry.prefixes[entry.prefix_count as usize] = prefix;
            entry.prefix_count += 1;
        }
    }
    if !text.is_empty() || !seen {
        return Err((row.bits, "has an unknown word, or no opcode"));
    }
    [entry.opcode, entry.for_byte, entry.for_accumulator, entry.for_one] = opcodes;
    entry.for_byte *= (entry.immediate_bytes > 1) as u8;
    entry.for_accumulator *= !instance.memory as u8;
    Ok(places)
}

/// Gives each operand its place.
pub(super) const fn parse(instance: &Instance) -> Result<Entry, Error> {
    let mut entry = Entry { standing: Standing::Plain, ..Entry::NONE };
    let places = match read(instance, &mut entry) {
        Ok(places) => places,
        Err(error) => return Err(error),
    };
    let mut wants_reg = matches!(places, Places::RegFirst | Places::RmFirst);
    let mut wants_rm = !matches!(places, Places::Nowhere);
    let (mut wants_condition, mut wants_immediate) = (entry.plus_mask != 0, entry.immediate_bytes != 0);
    let mut wants_second = entry.second_immediate().is_some();
    let (mut operands, mut which) = (instance.row.operands, 0);
    while let [(name, _), rest @ ..] = operands {
        let slot = instance.slots[which];
        let kind = &KINDS[instance.roles.kinds[slot as usize] as usize];
        let empty = if kind.registers >> AH.0 & 1 != 0 { rex::EMPTY } else { 0 };
        let is_rm = matches!(instance.rm, Some(rm) if rm == slot);
        let reg_first = wants_reg && (matches!(places, Places::RegFirst) || instance.rm.is_some());
        match kind.class {
            Class::Memory if wants_rm && matches!(entry.modrm, ModRm::Register) => {
                (entry.modrm, entry.rm, entry.head, wants_rm) = (ModRm::Memory, slot, entry.head & !0xc0, false);
            }
            Class::Register if kind.field.bits == 0 => {}
            Class::Register if entry.vex == Entry::VEX_ALONE && matches!(name.as_bytes(), b"v") => entry.vex = slot,
            Class::Register if wants_rm && (is_rm || !reg_first) => {
                (entry.rm, entry.rm_mask, wants_rm) = (slot, rex::B | empty | 7, false);
                match places {
                    Places::Opcode => (entry.plus, entry.plus_mask) = (slot, 7),
                    Places::Doubled => entry.rm_mask |= rex::R | 7 << 3,
                    _ => {}
                }
            }
            Class::Register if wants_reg => {
                (entry.reg, entry.reg_mask, wants_reg) = (slot, rex::R | empty | 7 << 3, false)
            }
            Class::Register if wants_immediate && entry.immediate_shift != 0 => {
                (entry.immediate, wants_immediate) = (slot, false)
            }
            Class::Imm if wants_condition => (entry.plus, wants_condition) = (slot, false),
            Class::Imm | Class::Wide | Class::Label
                if wants_immediate && kind.field.bits.div_ceil(8) == entry.first_bytes() =>
            {
                (entry.immediate, wants_immediate) = (slot, false);
                entry.content = match kind.class {
                    Class::Label => Content::Label,
                    Class::Wide => Content::TwoSlots,
                    _ => Content::OneSlot,
                };
            }
            Class::Imm
                if wants_second
                    && !wants_immediate
                    && slot == entry.immediate + 1
                    && kind.field.bits == 8 * (entry.immediate_bytes - entry.first_bytes()) =>
            {
                (entry.content, wants_second) = (Content::TwoSlots, false);
            }
            _ => return Err((name, "has no place in the pattern")),
        }
        (operands, which) = (rest, which + 1);
    }
    if wants_reg || wants_rm || wants_condition || wants_immediate || wants_second {
        return Err((instance.row.bits, "has a place that no operand fills"));
    }
    Ok(entry)
}

/// Each row's entry, and the first row that has a fault.
#[allow(long_running_const_eval)]
static PARSED: ([Entry; ROW_COUNT], Option<(&Instance, Error)>) = {
    let (mut entries, mut fault, mut row) = ([Entry::NONE; ROW_COUNT], None, ROW_COUNT);
    let instances = DECLARED.instances::<ROW_COUNT>();
    while row > 0 {
        row -= 1;
        match parse(instances[row]) {
            Ok(entry) => entries[row] = entry,
            Err(_) if instances[row].row.bits.is_empty() => {}
            Err(error) => fault = Some((instances[row], error)),
        }
    }
    (entries, fault)
};

const _: () = if let Some((instance, (subject, problem))) = PARSED.1 {
    panic!("{}", Fault::of(instance).and(&[": `", subject, "` ", problem]).text())
};

/// How each row is encoded.
pub(super) static ENTRIES: [Entry; ROW_COUNT] = PARSED.0;
