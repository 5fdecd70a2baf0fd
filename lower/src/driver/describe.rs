//! All that the tables know of a name: as an opcode, a class, a format, an intrinsic or a target's instruction.

use super::{Diagnostic, Result};
use crate::ir::classes::{CLASSES, Class};
use crate::ir::{FORMATS, Opcode};
use crate::isa::{INTRINSICS, builtins};
use crate::platform::{PLATFORMS, Platform};
use core::fmt::Display;
use std::collections::BTreeSet;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;
use tablature_isa_macros::encodings::{Class as Sort, Fact, Kind, Tables};
use tablature_isa_macros::formats::Format;
use tablature_isa_macros::intrinsics::{Becomes, Immediate, Intrinsic};
use tablature_isa_macros::machine::{Effects, Roles};
use tablature_isa_macros::typing::{TypeExpr, Typing};

/// Describes everything of this name, in any letter case. The error suggests near names.
pub fn describe(name: &str) -> Result<String> {
    describe_in(name, PLATFORMS)
}

/// As [`describe`], with the instructions of these platforms in place of the built-in ones'.
pub fn describe_in(name: &str, platforms: &[&Platform]) -> Result<String> {
    let (mut entries, mut search) = (Vec::new(), Search { name, known: BTreeSet::new() });
    let mut is_named = |names: &[&str]| search.is_among(names);
    entries.extend(Opcode::ALL.iter().filter(|it| is_named(&[it.name(), it.row().name])).map(|&it| opcode(it)));
    entries.extend(CLASSES.iter().filter(|it| is_named(&[it.name()])).map(class));
    entries.extend(FORMATS.iter().filter(|it| is_named(&[it.name])).map(format));
    let overloaded = INTRINSICS.find(name.as_bytes());
    for found in INTRINSICS.iter() {
        let builtins = [found.gcc_builtin(), found.microsoft_builtin()].map(Option::unwrap_or_default);
        if is_named(&[found.name(), found.enum_name(), builtins[0], builtins[1]]) || overloaded == Some(found) {
            entries.push(intrinsic(found));
        }
    }
    builtins::declarations(&mut |found| entries.extend(is_named(&[&found.name]).then(|| declaration(&found))));
    // Targets that share their rows have them described once.
    let mut sets = BTreeSet::new();
    for platform in platforms.iter().filter(|platform| sets.insert(platform.assembly.set.details.name)) {
        entries.extend(search.rows(platform).into_iter().map(|row| instruction(platform, row)));
    }
    if entries.is_empty() {
        return Err(search.failure("opcode, class, format, intrinsic or instruction"));
    }
    // Sizes that differ only in their bits read the same.
    entries.dedup();
    Ok(entries.join("\n"))
}

/// The rows that have this name or mnemonic, of which there is at least one.
#[doc(hidden)]
pub fn rows_named(name: &str, platform: &Platform) -> Result<Vec<u16>> {
    let mut search = Search { name, known: BTreeSet::new() };
    let rows = search.rows(platform);
    if rows.is_empty() { Err(search.failure(&format!("instruction of {}", platform.name))) } else { Ok(rows) }
}

/// A row's text up to its first operand.
#[doc(hidden)]
pub fn mnemonic(tables: &Tables, row: u16) -> String {
    tables.outline(row).to_string().split([' ', '<', '[']).next().unwrap_or_default().trim_end_matches('.').into()
}

/// Whether a row is only for another mode of the machine.
fn is_lacking(platform: &Platform, row: u16) -> bool {
    let (set, mut is_lacking) = (&platform.assembly.set, false);
    if !(set.roles)()[row as usize].effects.contains(Effects::PSEUDO) {
        (set.details.encoding)(row, &mut |key, fact| {
            is_lacking |= matches!((key, fact), ("scheme", Fact::Word("none")))
        });
    }
    is_lacking
}

/// A name that is looked for, and all that it has been compared with.
struct Search<'a> {
    name: &'a str,
    known: BTreeSet<String>,
}

impl Search<'_> {
    fn is_among(&mut self, names: &[&str]) -> bool {
        self.known.extend(names.iter().filter(|own| !own.is_empty()).map(|own| own.to_ascii_lowercase()));
        !self.name.is_empty() && names.iter().any(|own| own.eq_ignore_ascii_case(self.name))
    }

    fn rows(&mut self, platform: &Platform) -> Vec<u16> {
        let (tables, count) = ((platform.assembly.set.tables)(), (platform.assembly.set.roles)().len());
        let named = (0..count as u16).filter(|&row| self.is_among(&[tables.name(row), &mnemonic(&tables, row)]));
        named.filter(|&row| !is_lacking(platform, row)).collect()
    }

    fn failure(&self, sought: &str) -> Diagnostic {
        let wanted: String = self.name.chars().take(80).collect::<String>().to_ascii_lowercase();
        let distance = |own: &str| {
            let stems = [own, own.rsplit('.').next().unwrap_or(own)];
            stems.map(|stem| strsim::osa_distance(stem, &wanted)).into_iter().min().unwrap_or(0)
        };
        let mut near: Vec<_> = self.known.iter().map(|own| (distance(own), own)).collect();
        near.retain(|&(distance, _)| distance <= wanted.len().div_ceil(4));
        near.sort_unstable();
        let cause = format!("no {sought} is named `{}`", wanted.escape_debug());
        match list(near.iter().take(6).map(|(_, own)| format!("`{own}`"))) {
            names if names.is_empty() => Diagnostic::new(None, cause),
            names => Diagnostic::new(None, format_args!("{cause}; near names: {names}")),
        }
    }
}

/// A title, and a line for each fact that is not empty.
fn entry(title: impl Display, facts: impl IntoIterator<Item = (impl Display, String)>) -> String {
    let lines = facts.into_iter().filter(|(_, text)| !text.is_empty());
    lines.fold(format!("{title}\n"), |entry, (label, text)| entry + &format!("  {label:<12} {text}\n"))
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn flags(flags: impl bitflags::Flags) -> String {
    list(flags.iter_names().map(|(name, _)| name.to_ascii_lowercase().replace('_', " ")))
}

fn variables(typing: &Typing) -> String {
    let each =
        (0..3).filter_map(|number| Some(format!("{} is {}", TypeExpr::Variable(number), typing.domain(number)?)));
    each.collect::<Vec<_>>().join("; ")
}

fn declaration(found: &builtins::Declaration) -> String {
    let params = (1..).zip(&found.params).map(|(number, (ty, range))| {
        let limits = range.as_ref().map(|range| format!(", a constant from {} to {}", range.start(), range.end()));
        (format!("argument {number}"), format!("{ty}{}", limits.unwrap_or_default()))
    });
    let (builtin, called) =
        found.calls.and_then(|(name, id)| Some((name.to_string(), INTRINSICS.get(id)?.name()))).unzip();
    let rest = [
        ("results", found.result.to_string()),
        ("builtin", builtin.unwrap_or_default()),
        ("becomes", called.unwrap_or("C's vector operators, or other intrinsics").into()),
    ];
    entry(format!("C intrinsic {}", found.name), params.chain(rest.map(|(label, text)| (label.into(), text))))
}

fn opcodes(wanted: impl Fn(Opcode) -> bool) -> String {
    list(Opcode::ALL.iter().filter(|&&opcode| wanted(opcode)).map(|opcode| opcode.name()))
}

fn opcode(opcode: Opcode) -> String {
    let row = opcode.row();
    let values = row.value_names.iter().zip(row.values).map(|(name, ty)| format!("{name}: {ty}"));
    let replaced = INTRINSICS.iter().filter(|found| Opcode::replacing(found.facts()) == Some(opcode));
    let facts = [
        ("meaning", row.doc.trim().into()),
        ("values", list(values.chain(row.list.map(|(name, ty)| format!("{name}: a list of {ty}"))))),
        ("fields", list(row.fields.iter().map(|(name, kind)| format!("{name}: {}", kind.name)))),
        ("results", list(row.results)),
        ("where", variables(&opcode.typing())),
        ("format", opcode.format().to_string()),
        ("traits", flags(opcode.traits())),
        ("classes", list(CLASSES.iter().filter(|class| class.contains(opcode as u8)).map(Class::name))),
        ("stands for", list(replaced.map(|found| found.name()))),
    ];
    entry(format_args!("opcode {}", opcode.name()), facts)
}

fn class(class: &Class) -> String {
    let facts = [
        ("within", list(class.parents())),
        ("holds", list(CLASSES.iter().filter(|child| child.parents().contains(&class.name())).map(Class::name))),
        ("opcodes", opcodes(|opcode| class.contains(opcode as u8))),
    ];
    entry(format_args!("class {}", class.name()), facts)
}

fn format(format: &Format) -> String {
    entry(format_args!("format {format}"), [("opcodes", opcodes(|opcode| opcode.format_id() == format.id))])
}

fn intrinsic(found: Intrinsic) -> String {
    let facts = found.facts();
    let arguments = facts.params().zip(1..).map(|(param, number)| {
        let of = TypeExpr::Variable;
        let constant = param.immediate.map(|immediate| match immediate {
            Immediate::Range(low, high) => format!("a constant from {low} to {high}"),
            Immediate::Lane(variable) => format!("a constant lane of {}", of(variable)),
            Immediate::LeftShift(variable) => format!("a constant below the lane width of {}", of(variable)),
            Immediate::RightShift(variable) => format!("a constant from 1 to the lane width of {}", of(variable)),
            _ => "a constant".into(),
        });
        let words = [param.ty.to_string(), constant.unwrap_or_default(), flags(param.usage)];
        (format!("argument {number}"), list(words.iter().filter(|word| !word.is_empty())))
    });
    let becomes = match facts.becomes {
        Becomes::Itself => String::new(),
        Becomes::Opcode(_) => list(Opcode::replacing(facts).map(|opcode| format!("the opcode {}", opcode.name()))),
        Becomes::Nothing => "no code".into(),
        Becomes::Argument => "its returned argument".into(),
        Becomes::Constant(number) => format!("the constant {number}"),
        Becomes::Library => "a call of the C library".into(),
        Becomes::Expansion => "several instructions".into(),
    };
    let others = [
        ("results", list(facts.results())),
        ("where", variables(&facts.typing)),
        ("memory", if facts.memory.is_empty() { "none".into() } else { flags(facts.memory) }),
        ("properties", flags(facts.properties)),
        ("target", found.prefix().into()),
        ("feature", list(found.feature())),
        ("constant", found.enum_name().into()),
        ("GCC", list(found.gcc_builtin())),
        ("Microsoft", list(found.microsoft_builtin())),
        ("is read as", becomes),
    ];
    entry(format_args!("intrinsic {}", found.name()), arguments.chain(others.map(|(label, text)| (label.into(), text))))
}

fn instruction(platform: &Platform, row: u16) -> String {
    let set = &platform.assembly.set;
    let (tables, roles, needed) = ((set.tables)(), &(set.roles)()[row as usize], (set.features)()[row as usize]);
    let operands = tables.operand_names(row).zip(tables.operands(row));
    let operands = operands.map(|(name, slot)| (name, operand(set.kind(row, slot), roles, slot)));
    let features = set.feature_names.iter().enumerate().filter(|(bit, _)| needed >> bit & 1 != 0).map(|(_, name)| name);
    let others = [("effects", flags(roles.effects)), ("features", list(features))];
    entry(
        format_args!("{} instruction {}: {}", platform.name, tables.name(row), tables.outline(row)),
        operands.chain(others),
    )
}

fn operand(kind: &Kind, roles: &Roles, slot: usize) -> String {
    let has = |mask: u8| mask >> slot & 1 != 0;
    match kind.class {
        Sort::Register => {
            let role = match (has(roles.tied), has(roles.early), has(roles.defs)) {
                (true, ..) => "read and written",
                (_, true, _) => "written early",
                (.., true) => "written",
                _ => "read",
            };
            let mut names =
                (0..128).filter(|number| kind.registers >> number & 1 != 0).filter_map(|it| kind.names.of(it));
            match (names.next(), names.next_back()) {
                (Some(first), Some(last)) => {
                    format!("{role}: one of {} registers, {first} to {last}", kind.registers.count_ones())
                }
                (first, _) => format!("{role}: {}", list(first)),
            }
        }
        Sort::Memory => "a memory address".into(),
        _ if !kind.names.0.is_empty() => format!("one of: {}", kind.names.0),
        sort => {
            let (noun, limits) = (if sort == Sort::Label { "a distance" } else { "a number" }, &kind.limits);
            let step =
                if limits.zeros == 0 { String::new() } else { format!(", a multiple of {}", limits.zeros as u64 + 1) };
            let pattern = if limits.has_test() { " that its encoding can hold" } else { "" };
            format!("{noun} from {} to {}{pattern}{step}", limits.min, limits.max)
        }
    }
}
