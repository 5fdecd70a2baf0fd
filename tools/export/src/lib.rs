//! Writes a target's instruction set as JSON, be it a built-in target or a user's. This is `tabc describe --json`.
//!
//! ```no_run
//! let platform = tablature_lower::Machine::named("aarch64-linux-gnu")?.platform;
//! std::fs::write("aarch64.json", tablature_export::json(platform, None)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
#![doc = include_str!("../format.md")]
#![forbid(unsafe_code)]

use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use tablature_lower::authoring::assembly::Set;
use tablature_lower::authoring::macros::encodings::{Class, Fact, Kind};
use tablature_lower::authoring::macros::machine::{Effects, Size};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::{self, Diagnostic};
use tablature_lower::ir::Type;

/// The format's version. It rises only if a key goes or changes its meaning.
const VERSION: u32 = 1;

/// One line of JSON: all of a platform's instructions, or those that have this name or mnemonic in any letter case. The
/// error suggests near names.
pub fn json(platform: &Platform, name: Option<&str>) -> Result<String, Diagnostic> {
    let set = &platform.assembly.set;
    let (tables, roles) = ((set.tables)(), (set.roles)());
    let rows = match name {
        Some(name) => driver::rows_named(name, platform)?,
        None => (0..roles.len() as u16).collect(),
    };
    let sizes: Vec<&Size> = match name {
        Some(_) => rows.iter().filter_map(|&row| tables.size(row)).collect(),
        None => tables.sizes().iter().collect(),
    };
    let mut kinds: BTreeSet<u8> = match name {
        Some(_) => rows.iter().flat_map(|&row| roles[row as usize].kinds).collect(),
        None => (0..=u8::MAX).take((set.kinds)().len()).collect(),
    };
    kinds.extend(sizes.iter().map(|size| size.register));
    kinds.remove(&0);
    let kinds = || kinds.iter().map(|&id| (kind_name(set, id), &(set.kinds)()[id as usize]));
    let whole = json!({
        "version": VERSION,
        "name": set.details.name,
        "features": object(set.feature_names.iter().map(|&name| (name, feature(platform, name)))),
        "registers": registers(kinds().map(|(_, kind)| kind)),
        "kinds": object(kinds().map(|(name, it)| (name, kind(set, it)))),
        "sizes": object(sizes.iter().map(|it| (it.name, size(set, it)))),
        "instructions": rows.iter().map(|&row| instruction(set, row)).collect::<Value>(),
    });
    Ok(format!("{whole}\n"))
}

fn object<'a>(entries: impl Iterator<Item = (&'a str, Value)>) -> Value {
    Value::Object(entries.map(|(key, value)| (key.to_owned(), value)).collect())
}

fn kind_name(set: &Set, id: u8) -> &'static str {
    set.details.kind_names.split(' ').nth(id.into()).unwrap_or_default()
}

fn feature_names(names: &[&'static str], bits: u32) -> Vec<&'static str> {
    names.iter().zip(0..32).filter(|(_, bit)| bits >> bit & 1 != 0).map(|(&name, _)| name).collect()
}

fn feature(platform: &Platform, name: &str) -> Value {
    let mut implied = feature_names(platform.features.names, (platform.features.bits)(name).unwrap_or(0));
    implied.retain(|&other| other != name);
    json!({ "implies": implied })
}

fn register_numbers(kind: &Kind) -> impl Iterator<Item = u32> {
    (0..128).filter(|number| kind.registers >> number & 1 != 0)
}

fn registers<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Value {
    let mut all = BTreeMap::<u32, BTreeSet<String>>::new();
    for kind in kinds {
        for number in register_numbers(kind) {
            let names = kind.names.all().filter(|(own, _)| *own == number);
            all.entry(number).or_default().extend(names.map(|(_, name)| name.to_string()));
        }
    }
    all.into_iter().map(|(number, names)| json!({ "number": number, "names": names })).collect()
}

fn kind(set: &Set, kind: &Kind) -> Value {
    let (limits, field) = (&kind.limits, &kind.field);
    let names = kind.names.all().filter(|&(number, _)| kind.admits(number.into()));
    let mut entries = Map::new();
    let mut add = |more: Value| entries.extend(more.as_object().cloned().unwrap_or_default());
    add(json!({
        "class": match kind.class {
            Class::Register => "register",
            Class::Memory => "memory",
            Class::Label => "label",
            _ => "immediate",
        },
        "names": names.map(|(number, name)| json!({ "number": number, "name": name.to_string() })).collect::<Value>(),
        "spelling": kind.spelling(),
    }));
    add(match kind.is_register() {
        true => json!({ "registers": register_numbers(kind).collect::<Value>(), "optional": kind.optional }),
        false => json!({
            "min": limits.min,
            "max": limits.max,
            "multiple_of": u64::from(limits.zeros) + 1,
            "wraps_at": (limits.wrap != 0).then_some(limits.wrap),
            "restricted": limits.has_test(),
            "bias": field.bias,
            "slack": field.slack,
            "flip": field.flip,
        }),
    });
    let [index, scale, displacement] = kind.parts.map(|part| kind_name(set, part));
    add(match kind.class {
        Class::Memory => json!({ "index": index, "scale": scale, "displacement": displacement }),
        _ => json!({
            "bits": field.bits,
            "shift": field.shift,
            "signed": field.signed,
            "codec": (field.codec != 0).then_some(field.codec),
        }),
    });
    entries.into()
}

fn size(set: &Set, size: &Size) -> Value {
    let types = (1..).map_while(Type::from_index).filter(|&ty| size.types.contains(ty));
    let constants = size.constants.split_ascii_whitespace().filter_map(|pair| pair.split_once('='));
    json!({
        "types": types.map(|ty| ty.to_string()).collect::<Value>(),
        "kind": kind_name(set, size.register),
        "constants": object(constants.map(|(name, text)| (name, text.into()))),
        "features": feature_names(set.feature_names, size.features),
    })
}

fn instruction(set: &Set, row: u16) -> Value {
    let (tables, roles) = ((set.tables)(), &(set.roles)()[row as usize]);
    let operands = tables.operand_names(row).zip(tables.operands(row)).map(|(name, slot)| {
        let (id, has) = (roles.kinds[slot], |mask: u8| mask >> slot & 1 != 0);
        let role = match (has(roles.tied), has(roles.defs)) {
            (true, _) => "tied",
            (_, true) => "def",
            _ => "use",
        };
        json!({
            "name": name,
            "kind": kind_name(set, id),
            "slot": slot,
            "role": ((set.kinds)()[id as usize].class == Class::Register).then_some(role),
            "early": has(roles.early),
            "next": has(roles.follows),
        })
    });
    let effects = (roles.effects - Effects::CONSTRAINS).iter_names().map(|(name, _)| name.to_ascii_lowercase());
    json!({
        "name": tables.name(row),
        "size": tables.size(row).map(|size| size.name),
        "row": row,
        "mnemonic": driver::mnemonic(&tables, row),
        "text": tables.template(row).to_string(),
        "operands": operands.collect::<Value>(),
        "effects": effects.collect::<Value>(),
        "features": feature_names(set.feature_names, (set.features)()[row as usize]),
        "encoding": (!roles.effects.contains(Effects::PSEUDO)).then(|| encoding(set, row)),
    })
}

fn encoding(set: &Set, row: u16) -> Value {
    let tables = (set.tables)();
    let operand = |slot: u8| {
        let mut operands = tables.operand_names(row).zip(tables.operands(row));
        operands.find(|&(_, own)| own == usize::from(slot)).map(|(name, _)| name)
    };
    let mut entries = Map::new();
    (set.details.encoding)(row, &mut |key, fact| {
        let value = match fact {
            Fact::Word(word) => json!(word),
            Fact::Flag(flag) => json!(flag),
            Fact::Number(number) => json!(number),
            Fact::Bytes(bytes) => json!(bytes),
            Fact::Operand(slot) => json!(slot.and_then(operand)),
            Fact::Slices(slices) => slices
                .iter()
                .map(|it| json!({ "operand": operand(it.slot), "from": it.from, "to": it.to, "width": it.width }))
                .collect(),
        };
        entries.insert(key.to_owned(), value);
    });
    entries.into()
}
