//! The exported JSON says enough: an encoder and a printer that read nothing else agree with ours on every row.

use serde_json::{Value, json};
use tablature_isa_macros::machine::{Reg, Slots};
use tablature_lower::authoring::assembly::Dialect;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::isa::{self, InstructionSet};
use tablature_lower::{aarch64, armv7, thumb, x86_64};
use tablature_tests::samples;

/// A user's set, with patterns of 1, 3 and 6 bytes.
#[allow(dead_code, unused_imports)]
mod toy {
    use tablature_isa_macros::prelude::*;

    registers! { GPR = 0: R0 R1 R2 R3; }
    features! { LONG = "long"; }
    kinds! {
        Gpr = Kind::register(GPR, "r0..3 3: sp", 2);
        Offset = Kind::signed(14).scaled(1);
        Word = Kind::unsigned(32).hex();
    }
    sizes! { B: Gpr [I8] "w=0 t=b"; H: Gpr [I16 PTR] "w=1 t=h" if LONG; }
    instruction_set! { pub struct Toy: "toy"; strict; files: file; }
    fixed_width! { Toy [8 24 48], Order::HighByteFirst, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Add [B H] (d: Tied, s: Use)                    "add{t} {d}, {s}"            = "000 w d s" => WRITES_FLAGS;
            Double    (d: Tied Gpr)                        "double {d}"                 = "0001 d d alias";
            Load      (d: Early Def Gpr, b: Gpr, i: Offset) "ld {{{d}}}, [{b}{?, {i}}]" = "010000 d i b" => LOADS;
            Set       (d: Def Gpr, i: Word)                "set {d}, {#}{i}"            = "100000 d i 00000000";
            Return    ()                                   "return"                     => ACTS | ENDS;
        }
    }
}

#[allow(dead_code, unused_imports)]
mod overlaid {
    use tablature_isa_macros::prelude::*;
    use tablature_lower::isa::x86_64::{self, *};

    instruction_set! { pub struct Custom: "custom"; base: x86_64; files: extra; }
    overlay!(Custom);

    mod extra {
        use super::*;
        encodings! { Mix [W X] (a: Def, b: Rm, i: U8) "mix {a}, {b}, {i}" = "OSZ 0F 3A FF /r ib"; }
    }
}

static TOY: Platform = Platform { assembly: &Dialect::of::<toy::Toy>(), ..thumb::PLATFORM };
static OVERLAID: Platform = Platform { assembly: &x86_64::overlaid_dialect::<overlaid::Custom>(), ..x86_64::PLATFORM };

fn export(platform: &Platform, name: Option<&str>) -> Value {
    serde_json::from_str(&tablature_export::json(platform, name).unwrap()).unwrap()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn bytes(value: &Value) -> Vec<u8> {
    list(value).iter().map(|byte| number(byte) as u8).collect()
}

/// An instruction, as the JSON has it.
struct Reading<'a> {
    set: &'a Value,
    row: &'a Value,
    slots: &'a Slots,
}

impl Reading<'_> {
    /// The kind and the slots of the operand that has this name, unless that is null.
    fn operand(&self, name: &Value) -> Option<(&Value, &[u32])> {
        name.as_str()?;
        let operand = list(&self.row["operands"]).iter().find(|it| it["name"] == *name).unwrap();
        Some((&self.set["kinds"][operand["kind"].as_str().unwrap()], &self.slots[number(&operand["slot"]) as usize..]))
    }

    /// The bytes, and which of their bits a codec decides.
    fn pattern(&self) -> (Vec<u8>, Vec<u8>) {
        let encoding = &self.row["encoding"];
        let (mut code, mut covered) = (bytes(&encoding["bytes"]), bytes(&encoding["mask"]));
        let mut unknown = vec![0; code.len()];
        for field in list(&encoding["fields"]) {
            let (kind, slots) = self.operand(&field["operand"]).unwrap();
            let [bias, slack, flip] = ["bias", "slack", "flip"].map(|key| kind[key].as_i64().unwrap_or(0));
            let value = i64::from(slots[0] as i32) - bias + slack;
            let value = if value < 0 { value } else { value ^ flip };
            for bit in 0..number(&field["width"]) {
                let to = (number(&field["to"]) + bit) as usize;
                assert_eq!(covered[to / 8] >> (to % 8) & 1, 0, "{}", self.row);
                covered[to / 8] |= 1 << (to % 8);
                code[to / 8] |= ((value >> (number(&field["from"]) + bit) & 1) as u8) << (to % 8);
                unknown[to / 8] |= u8::from(!kind["codec"].is_null()) << (to % 8);
            }
        }
        assert!(covered.iter().all(|&byte| byte == 0xff), "{}", self.row);
        (code, unknown)
    }

    /// The bytes, by Intel's manual.
    fn x86(&self) -> Vec<u8> {
        let encoding = &self.row["encoding"];
        let byte = |key: &str| encoding[key].as_u64().map(|it| it as u8);
        let operand = |key: &str| self.operand(&encoding[key]);
        let (mut opcode, mut modrm) = (byte("opcode").unwrap(), byte("modrm"));
        let mut length = usize::from(byte("immediate_bytes").unwrap());
        let mut immediate = operand("immediate").map_or(0, |(_, slots)| match length {
            8 => i64::from(slots[0]) | i64::from(slots[1]) << 32,
            _ => i64::from(slots[0] as i32),
        });
        if let Some((kind, slots)) = operand("second_immediate") {
            let below = 8 * length as i64 - number(&kind["bits"]);
            immediate = immediate & !(-1 << below) | i64::from(slots[0]) << below;
        }
        if operand("immediate").is_some_and(|(kind, _)| kind["class"] == "register") {
            immediate <<= 4;
        }
        match ["opcode_for_byte", "opcode_for_accumulator", "opcode_for_one"].map(byte) {
            [Some(short), ..] if i8::try_from(immediate).is_ok() => (opcode, length) = (short, 1),
            [_, Some(short), _] if operand("rm").unwrap().1[0] == 0 => (opcode, modrm) = (short, None),
            [.., Some(short)] if immediate == 1 => (opcode, length) = (short, 0),
            _ => {}
        }

        let (mut code, mut address, mut fields) = (Vec::new(), Vec::new(), 0);
        let (mut rex, mut needs_rex) = (8 * u8::from(encoding["rex_w"] == true), false);
        for key in ["in_opcode", "reg", "rm"] {
            let Some((kind, slots)) = operand(key) else { continue };
            let own = slots[0] as u8;
            needs_rex |=
                kind["class"] == "register" && matches!(name_of(kind, own.into()), Some("spl" | "bpl" | "sil" | "dil"));
            match (key, kind["class"].as_str().unwrap()) {
                ("in_opcode", "immediate") => opcode += own,
                ("in_opcode", _) => (opcode, rex) = (opcode + own % 8, rex | (own / 8 % 2)),
                ("reg", _) => (fields, rex) = (own % 8 * 8, rex | (own / 8 % 2 * 4)),
                (_, "register") => (fields, rex) = (fields | (own % 8), rex | (own / 8 % 2)),
                _ => {
                    let (mode, extension);
                    (mode, extension, address) = memory(slots);
                    (fields, rex) = (fields | mode, rex | extension);
                    code.extend([None, Some(0x64), Some(0x65), Some(0x2e)][slots[2] as usize / 4]);
                }
            }
        }

        let (prefixes, escapes) = (bytes(&encoding["prefixes"]), bytes(&encoding["escapes"]));
        if encoding["vex"] == true {
            let map = [&[0x0f][..], &[0x0f, 0x38], &[0x0f, 0x3a]].iter().position(|it| **it == escapes[..]).unwrap();
            let prefix =
                [&[][..], &[0x66], &[0xf3], &[0xf2]].iter().position(|it: &&[u8]| **it == prefixes[..]).unwrap();
            let extra = operand("vvvv").map_or(0, |(_, slots)| slots[0] as u8);
            let last = (!extra & 15) << 3 | u8::from(encoding["vex_l"] == true) << 2 | prefix as u8;
            match (map, rex) {
                (0, 0 | 4) => code.extend([0xc5, (!rex & 4) << 5 | last]),
                _ => code.extend([0xc4, !rex << 5 | (map as u8 + 1), (rex & 8) << 4 | last]),
            }
        } else {
            code.extend(prefixes.into_iter().chain((rex != 0 || needs_rex).then_some(0x40 | rex)).chain(escapes));
        }
        code.extend([opcode].into_iter().chain(modrm.map(|fixed| fixed | fields)).chain(address));
        if operand("immediate").is_some_and(|(kind, _)| kind["class"] == "label") {
            immediate -= (code.len() + length) as i64;
        }
        code.extend(&immediate.to_le_bytes()[..length]);
        code
    }

    /// The text up to the end or a closing brace, and whether its operands are all 0. None if one has its own syntax.
    fn print(&self, rest: &mut &str, is_nested: bool) -> Option<(String, bool)> {
        let (mut text, mut is_zero) = (String::new(), true);
        while !rest.is_empty() {
            if is_nested && let Some(after) = rest.strip_prefix('}') {
                *rest = after;
                break;
            } else if let Some(after) = rest.strip_prefix("{?") {
                *rest = after;
                let (part, is_left_out) = self.print(rest, true)?;
                text += if is_left_out { "" } else { &part };
                is_zero &= is_left_out;
            } else if rest.starts_with("{{") || !rest.starts_with('{') {
                text += &rest[..1];
                *rest = &rest[if rest.starts_with(['{', '}']) { 2 } else { 1 }..];
            } else {
                let name;
                (name, *rest) = rest[1..].split_once('}').unwrap();
                if name == "#" {
                    text += name;
                    continue;
                }
                let (kind, slots) = self.operand(&name.into()).unwrap();
                let range = kind["min"].as_i64().unwrap_or(0)..=kind["max"].as_i64().unwrap_or(127);
                let value = if *range.start() < 0 { i64::from(slots[0] as i32) } else { i64::from(slots[0]) };
                let takes_two_slots = *range.end() > i64::from(u32::MAX) || *range.start() < i64::from(i32::MIN);
                is_zero &= value == 0;
                text += &match (kind["spelling"].as_str().unwrap(), name_of(kind, value)) {
                    _ if takes_two_slots => return None,
                    ("custom", _) => return None,
                    (_, Some(name)) => name.into(),
                    _ if kind["class"] == "label" => format!(".{value:+}"),
                    ("hex", _) => {
                        format!("{:#x}", value as u64 & u64::MAX >> (64 - kind["wraps_at"].as_u64().unwrap_or(64)))
                    }
                    _ => value.to_string(),
                };
            }
        }
        Some((text, is_zero))
    }
}

fn name_of(kind: &Value, value: i64) -> Option<&str> {
    list(&kind["names"]).iter().find(|it| it["number"] == value)?["name"].as_str()
}

/// An x86 address: its bits of ModRM, its bits of REX, and the bytes that follow.
fn memory(slots: &[u32]) -> (u8, u8, Vec<u8>) {
    let [base, index] = [0, 1].map(|at| Some(slots[at] as u8).filter(|&it| it != Reg::NONE.0));
    let displacement = slots[3] as i32;
    if base == Some(isa::x86_64::RIP.0) {
        return (5, 0, displacement.to_le_bytes().into());
    }
    let (mode, length) = match base {
        None => (0, 4),
        Some(base) if displacement == 0 && base % 8 != 5 => (0, 0),
        _ if i8::try_from(displacement).is_ok() => (0x40, 1),
        _ => (0x80, 4),
    };
    let has_sib = index.is_some() || base.is_none_or(|base| base % 8 == 4);
    let (base, index) = (base.unwrap_or(5), index.unwrap_or(4));
    let sib = has_sib.then_some(slots[2] as u8 % 4 * 64 + index % 8 * 8 + base % 8);
    let after = sib.into_iter().chain(displacement.to_le_bytes().into_iter().take(length));
    (mode | if has_sib { 4 } else { base % 8 }, index / 8 % 2 * 2 + base / 8, after.collect())
}

fn check<S: InstructionSet>(platform: &Platform) {
    let (set, mut faults) = (export(platform, None), Vec::new());
    assert_eq!(list(&set["instructions"]).len(), S::roles().len());
    let (all, mut exact, mut printed) = (samples::of_every_row::<S>(8), 0, 0);
    for instruction in &all {
        let row = &set["instructions"][usize::from(instruction.row())];
        let (reading, ours) = (Reading { set: &set, row, slots: instruction.slots() }, instruction.encode().unwrap());
        let (code, unknown) = match row["encoding"]["scheme"].as_str().unwrap() {
            "x86" => (reading.x86(), vec![0; 16]),
            _ => reading.pattern(),
        };
        if code.len() != ours.len() || (0..code.len()).any(|at| (code[at] ^ ours[at]) & !unknown[at] != 0) {
            faults.push((instruction.name(), format!("`{instruction}` is {:02x?}, not {code:02x?}", &ours[..])));
        }
        exact += usize::from(unknown.iter().all(|&byte| byte == 0));
        if let Some((text, _)) = reading.print(&mut row["text"].as_str().unwrap(), false) {
            printed += 1;
            if text != instruction.to_string() {
                faults.push((instruction.name(), format!("`{instruction}` is not `{text}`")));
            }
        }
    }
    samples::report(faults);
    let counts = format!("of {}, {exact} need no codec and {printed} no syntax of their own", all.len());
    assert!(exact * 2 > all.len() && printed * 3 > all.len(), "{counts}");
    println!("{}: {counts}", S::NAME);
}

#[test]
fn x86_64() {
    check::<isa::x86_64::X86_64>(&x86_64::PLATFORM);
}

#[test]
fn aarch64() {
    check::<isa::aarch64::AArch64>(&aarch64::PLATFORM);
}

#[test]
fn armv7() {
    check::<isa::armv7::Arm>(&armv7::PLATFORM);
}

#[test]
fn thumb() {
    check::<isa::thumb::Thumb>(&thumb::PLATFORM);
}

#[test]
fn a_users_sets() {
    check::<toy::Toy>(&TOY);
    check::<overlaid::Custom>(&OVERLAID);
}

#[test]
fn the_keys_are_as_documented() {
    let set = export(&TOY, None);
    assert_eq!([&set["version"], &set["name"]], [&json!(1), &json!("toy")]);
    assert_eq!(set["registers"][3], json!({ "number": 3, "names": ["r3", "sp"] }));
    let half =
        json!({ "types": ["i16", "ptr"], "kind": "Gpr", "constants": { "w": "1", "t": "h" }, "features": ["long"] });
    assert_eq!(set["sizes"]["H"], half);
    let offset = json!({
        "class": "immediate", "names": [], "spelling": "decimal", "min": -16384, "max": 16382, "multiple_of": 2,
        "wraps_at": null, "restricted": false, "bits": 14, "shift": 1, "signed": true, "bias": 0, "slack": 0, "flip": 0,
        "codec": null,
    });
    assert_eq!(set["kinds"]["Offset"], offset);
    let add = json!({
        "name": "Add", "size": "H", "row": 1, "mnemonic": "addh", "text": "addh {d}, {s}",
        "operands": [
            { "name": "d", "kind": "Gpr", "slot": 0, "role": "tied", "early": false, "next": false },
            { "name": "s", "kind": "Gpr", "slot": 2, "role": "use", "early": false, "next": false },
        ],
        "effects": ["writes_flags"], "features": ["long"],
        "encoding": {
            "scheme": "pattern", "decoding": "plain", "bytes": [0x10], "mask": [0xf0],
            "fields": [{ "operand": "s", "from": 0, "to": 0, "width": 2 }, { "operand": "d", "from": 0, "to": 2, "width": 2 }],
        },
    });
    let [_, added, double, load, _, pseudo] = list(&set["instructions"]) else { panic!("{set}") };
    assert_eq!(*added, add);
    assert_eq!(double["encoding"]["decoding"], "alias");
    assert!(load["operands"][0]["early"] == true && load["operands"][0]["role"] == "def");
    assert!(pseudo["encoding"].is_null() && pseudo["effects"] == json!(["acts", "pseudo", "ends"]));
}

#[test]
fn a_name_gives_its_rows_and_what_they_refer_to() {
    let (whole, part) = (export(&x86_64::PLATFORM, None), export(&x86_64::PLATFORM, Some("TZCNT")));
    let rows: Vec<_> = list(&whole["instructions"]).iter().filter(|it| it["mnemonic"] == "tzcnt").collect();
    assert!(!rows.is_empty() && list(&part["instructions"]).iter().eq(rows));
    for kind in ["Gpr64", "M64", "Index", "Scale", "Simm32"] {
        assert!(part["kinds"][kind].is_object() && part["kinds"][kind] == whole["kinds"][kind], "{kind}");
    }
    assert!(part["kinds"]["Xmm"].is_null() && part["sizes"]["PS"].is_null() && part["sizes"]["X"].is_object());
    assert_eq!(part["features"]["sse4.1"], json!({ "implies": ["sse3", "ssse3"] }));
}
