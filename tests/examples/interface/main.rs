//! Lists the public interface of crates from rustdoc's JSON files, one promise a line.
//!
//! A line is written so that a compatible change keeps it. So a later version breaks no program that names these items
//! if its listing has every line of an earlier one. `scripts/check-release` compares the two. With `--implied`, for
//! the later one, it also lists each arm of a macro without its optional parts, since adding one breaks nothing.

mod types;

use serde_json::Value;
use std::collections::BTreeSet;
use types::{items, tagged, text};

struct Listing<'a> {
    /// One crate's JSON.
    root: &'a Value,
    lines: BTreeSet<String>,
}

impl<'a> Listing<'a> {
    fn of(root: &'a Value) -> BTreeSet<String> {
        let mut listing = Listing { root, lines: BTreeSet::new() };
        let top = listing.find(&root["root"]);
        listing.item(text(&top["name"]), top, &mut Vec::new());
        listing.lines
    }

    /// The item with an id; null if it is hidden or of another crate.
    fn find(&self, id: &Value) -> &'a Value {
        &self.root["index"][id.to_string()]
    }

    fn find_all(&self, ids: &'a Value) -> Vec<&'a Value> {
        items(ids).map(|id| self.find(id)).filter(|item| !item.is_null()).collect()
    }

    fn note(&mut self, path: &str, promise: impl AsRef<str>) {
        self.lines.insert(format!("{path}: {}", promise.as_ref()));
    }

    /// `open` are the modules that it lies in, to which a re-export may lead back.
    fn item(&mut self, path: &str, item: &'a Value, open: &mut Vec<&'a Value>) {
        let (kind, inner) = tagged(&item["inner"]);
        let is_exhaustive = !items(&item["attrs"]).any(|attribute| attribute == "non_exhaustive");
        let generics = types::generics(&inner["generics"]);
        match kind {
            "module" => {
                self.note(path, kind);
                self.members(path, item, open);
            }
            "struct" | "union" | "variant" => {
                self.note(path, format!("{kind}{generics}"));
                self.fields(path, if kind == "union" { inner } else { tagged(&inner["kind"]).1 }, is_exhaustive);
            }
            "enum" => {
                let variants = self.find_all(&inner["variants"]);
                self.note(path, format!("enum{generics}"));
                if is_exhaustive && inner["has_stripped_variants"] == false {
                    self.note(path, format!("matched in full by {}", names(&variants)));
                }
                self.children(path, &variants);
            }
            "trait" => {
                let (members, safety) = (self.find_all(&inner["items"]), types::flag(inner, "is_unsafe", "unsafe "));
                let required: Vec<_> = members.iter().copied().filter(|member| is_required(member)).collect();
                self.note(path, format!("{safety}trait{generics}: {}", types::bounds(&inner["bounds"])));
                self.note(path, format!("implemented by {}", names(&required)));
                if inner["is_dyn_compatible"] == true {
                    self.note(path, "dyn compatible");
                }
                self.children(path, &members);
            }
            "function" => {
                self.note(path, types::function(inner) + &generics);
                if inner["header"]["is_const"] == true {
                    self.note(path, "const fn");
                }
            }
            // A table's length follows from its rows, which may change.
            "static" | "constant" | "assoc_const" => match inner["type"]["array"]["type"].as_object() {
                Some(_) => self.note(path, format!("{kind} [{}; _]", types::ty(&inner["type"]["array"]["type"]))),
                None => self.note(path, format!("{kind} {}", types::ty(&inner["type"]))),
            },
            "type_alias" | "assoc_type" => self.note(path, format!("type{generics} = {}", types::ty(&inner["type"]))),
            "macro" => {
                let source = text(inner).split_whitespace().collect::<Vec<_>>().join(" ");
                let arms = source.split_once('{').unwrap_or_default().1.split("=> { ... };");
                arms.filter(|arm| arm.trim() != "}").for_each(|arm| self.note(path, format!("macro {}", arm.trim())));
            }
            _ => panic!("{path}: rustdoc has a new kind of item, `{kind}`"),
        }
        self.find_all(&inner["impls"]).into_iter().for_each(|block| self.block(path, &block["inner"]["impl"]));
    }

    fn children(&mut self, path: &str, children: &[&'a Value]) {
        children
            .iter()
            .for_each(|child| self.item(&format!("{path}::{}", text(&child["name"])), child, &mut Vec::new()));
    }

    /// The members of a module or an enum, as a path or a glob import names them.
    fn members(&mut self, path: &str, parent: &'a Value, open: &mut Vec<&'a Value>) {
        if open.iter().any(|other| other["id"] == parent["id"]) {
            return;
        }
        open.push(parent);
        let inner = tagged(&parent["inner"]).1;
        for member in self.find_all(if inner["items"].is_null() { &inner["variants"] } else { &inner["items"] }) {
            let (kind, inner) = tagged(&member["inner"]);
            let (name, item) = match kind {
                "use" => (text(&inner["name"]), self.find(&inner["id"])),
                "extern_crate" => (text(&member["name"]), &Value::Null),
                _ => (text(&member["name"]), member),
            };
            let source = items(&self.root["paths"][inner["id"].to_string()]["path"]).last().map_or(name, text);
            // Another crate's listing has the rest of its own items.
            match (inner["is_glob"] == true, item.is_null()) {
                (true, true) => self.note(path, format!("re-exports all of {source}")),
                (true, false) => self.members(path, item, open),
                (false, true) => self.note(&format!("{path}::{name}"), format!("re-exports {source}")),
                (false, false) => self.item(&format!("{path}::{name}"), item, open),
            }
        }
        open.pop();
    }

    /// `shape` is a list for a tuple, with null for a private field, and nothing for a unit.
    fn fields(&mut self, path: &str, shape: &'a Value, is_exhaustive: bool) {
        let ids = if shape.is_object() { &shape["fields"] } else { shape };
        let fields = self.find_all(ids);
        for field in &fields {
            self.note(&format!("{path}.{}", text(&field["name"])), types::ty(&field["inner"]["struct_field"]));
        }
        if is_exhaustive && shape["has_stripped_fields"] != true && fields.len() == items(ids).count() {
            self.note(path, format!("built from {}", names(&fields)));
        }
    }

    fn block(&mut self, path: &str, block: &'a Value) {
        let name = types::path(&block["trait"]);
        let is_unstable = matches!(&*name, "Freeze" | "UnsafeUnpin" | "TrivialClone");
        if block["trait"].is_null() {
            self.children(path, &self.find_all(&block["items"]));
        } else if block["blanket_impl"].is_null() && block["is_negative"] == false && !is_unstable {
            let promise =
                format!("impl{} {name} for {}", types::generics(&block["generics"]), types::ty(&block["for"]));
            for member in self.find_all(&block["items"]).into_iter().filter(|it| it["inner"]["assoc_type"].is_object())
            {
                let ty = types::ty(&member["inner"]["assoc_type"]["type"]);
                self.note(path, format!("{promise} has {} = {ty}", text(&member["name"])));
            }
            self.note(path, promise);
        }
    }
}

/// Whether a trait's member has no default.
fn is_required(member: &Value) -> bool {
    match tagged(&member["inner"]) {
        ("function", inner) => inner["has_body"] == false,
        ("assoc_const", inner) => inner["value"].is_null(),
        (_, inner) => inner["type"].is_null(),
    }
}

fn names(all: &[&Value]) -> String {
    format!("{{{}}}", Vec::from_iter(BTreeSet::from_iter(all.iter().map(|item| text(&item["name"])))).join(", "))
}

/// Adds what is left of each arm of a macro when any of its `$(..)?` are taken out.
fn add_implied(lines: &mut BTreeSet<String>) {
    let mut open: Vec<String> = lines.iter().filter(|line| line.contains(": macro ")).cloned().collect();
    while let Some(arm) = open.pop() {
        for (start, _) in arm.match_indices(" $(") {
            let mut depth = 0;
            let closes = |it: char| {
                depth += i32::from(it == '(') - i32::from(it == ')');
                it == ')' && depth == 0
            };
            if let Some((_, rest)) = arm[start..].split_once(closes)
                && let Some(rest) = rest.strip_prefix('?')
                && lines.insert([&arm[..start], rest].concat())
            {
                open.push([&arm[..start], rest].concat());
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut lines, mut arguments) = (BTreeSet::new(), std::env::args().skip(1).peekable());
    let implies = arguments.next_if_eq("--implied").is_some();
    for file in arguments {
        lines.append(&mut Listing::of(&serde_json::from_slice(&std::fs::read(file)?)?));
    }
    if implies {
        add_implied(&mut lines);
    }
    println!("{}", Vec::from_iter(lines).join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;
    use tablature_tests::{Scratch, run_tool};

    const RELEASED: &str = "
        mod inner { pub struct Open { pub a: u8 } }
        pub use inner::Open;
        #[non_exhaustive] pub struct Growing { pub a: u8 }
        #[derive(Clone)] pub struct Closed(u8);
        impl Closed { pub const fn get(&self, index: u32) -> Option<u8> { None } }
        pub enum Fixed { One, Two(u8) }
        #[non_exhaustive] pub enum More { Three }
        pub trait Hook { fn run(&self); }
        pub fn each<T: Copy>(_: T) {}
        #[macro_export] macro_rules! row { ($name:ident) => {}; }";

    fn listing(source: &str) -> BTreeSet<String> {
        let scratch = Scratch::default();
        let mut rustdoc = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/unstable-rustdoc"));
        rustdoc.args(["-Zunstable-options", "--output-format=json", "--edition=2024", "--crate-type=lib", "-o-"]);
        Listing::of(
            &serde_json::from_slice(&run_tool(rustdoc.arg(scratch.write("sample.rs", source))).unwrap()).unwrap(),
        )
    }

    #[test]
    fn a_break_loses_a_line_and_an_addition_does_not() {
        let cases = [
            ("Open { pub a: u8", "Open { pub a: u8, pub b: u8", Some("sample::Open: built from {a}")),
            ("pub use inner::Open;", "", Some("sample::Open.a: u8")),
            ("Closed(u8)", "Closed(*const u8)", Some("sample::Closed: impl Send for Closed")),
            ("#[derive(Clone)]", "", Some("sample::Closed: impl Clone for Closed")),
            ("index: u32", "index: u64", Some("sample::Closed::get: fn(&Self, u32) -> Option<u8>")),
            ("const fn", "fn", Some("sample::Closed::get: const fn")),
            ("One,", "Zero, One,", Some("sample::Fixed: matched in full by {One, Two}")),
            ("Two(u8)", "Two(u8, u8)", Some("sample::Fixed::Two: built from {0}")),
            ("fn run(&self);", "fn run(&self); fn stop(&self);", Some("sample::Hook: implemented by {run}")),
            ("T: Copy", "T: Copy + Send", Some("sample::each: fn(T)<T: Copy>")),
            ("pub fn each", "#[doc(hidden)] pub fn each", Some("sample::each: fn(T)<T: Copy>")),
            ("$name:ident", "$name:literal", Some("sample::row: macro ($name:ident)")),
            ("$name:ident", "$name:ident $(if $($on:ident)+)+", Some("sample::row: macro ($name:ident)")),
            ("$name:ident", "$name:ident $(if $($on:ident)+)? $(;)?", None),
            ("inner", "moved", None),
            ("index: u32", "at: u32", None),
            ("Growing { pub a: u8", "Growing { pub a: u8, pub b: u8", None),
            ("Three", "Three, Four", None),
            ("fn run(&self);", "fn run(&self); fn stop(&self) {}", None),
            ("pub fn each", "pub const fn each", None),
        ];
        let released = listing(RELEASED);
        for (old, new, expected) in cases {
            let mut now = listing(&RELEASED.replace(old, new));
            add_implied(&mut now);
            let lost: Vec<_> = released.difference(&now).map(String::as_str).collect();
            assert!(expected.map_or(lost.is_empty(), |line| lost.contains(&line)), "`{old}` to `{new}`: {lost:?}");
        }
    }
}
