//! Spells rustdoc's types and signatures. A type goes by its last name, so that moving it between modules changes nothing.

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The name and contents of an enum's variant, as Serde writes it.
pub fn tagged(value: &Value) -> (&str, &Value) {
    let only = value.as_object().and_then(|object| object.iter().next());
    only.map_or((text(value), &Value::Null), |(tag, inner)| (tag, inner))
}

/// A word, if a field is true.
pub fn flag<'a>(value: &Value, field: &str, word: &'a str) -> &'a str {
    if value[field] == true { word } else { "" }
}

fn join(list: &Value, separator: &str, spell: impl Fn(&Value) -> String) -> String {
    items(list).map(spell).collect::<Vec<_>>().join(separator)
}

/// The parts that are not empty, between two texts; nothing if there are none.
fn enclose(open: &str, parts: impl IntoIterator<Item = String>, close: &str) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { String::new() } else { format!("{open}{}{close}", parts.join(", ")) }
}

/// Only `'static` is kept, since any other lifetime may be renamed or elided.
fn lifetime(name: &Value) -> &str {
    if name == "'static" { "'static " } else { "" }
}

pub fn ty(value: &Value) -> String {
    match tagged(value) {
        ("", _) => String::new(),
        ("primitive" | "generic", name) => text(name).into(),
        ("resolved_path", inner) => path(inner),
        ("tuple", list) => format!("({})", join(list, ", ", ty)),
        ("slice", element) => format!("[{}]", ty(element)),
        ("array", inner) => format!("[{}; {}]", ty(&inner["type"]), text(&inner["len"])),
        ("raw_pointer", inner) => format!("*{}{}", flag(inner, "is_mutable", "mut "), ty(&inner["type"])),
        ("borrowed_ref", inner) => {
            format!("&{}{}{}", lifetime(&inner["lifetime"]), flag(inner, "is_mutable", "mut "), ty(&inner["type"]))
        }
        ("function_pointer", inner) => function(inner),
        ("impl_trait", list) => format!("impl {}", bounds(list)),
        ("dyn_trait", inner) => format!("dyn {}", join(&inner["traits"], " + ", |each| path(&each["trait"]))),
        ("qualified_path", inner) => format!("{}::{}", ty(&inner["self_type"]), text(&inner["name"])),
        (kind, _) => panic!("rustdoc has a new kind of type, `{kind}`"),
    }
}

pub fn path(value: &Value) -> String {
    let argument = |argument: &Value| match tagged(argument) {
        ("type", inner) => ty(inner),
        ("const", inner) => text(&inner["expr"]).into(),
        (_, name) => lifetime(name).trim().into(),
    };
    let constraint = |each: &Value| match tagged(&each["binding"]) {
        ("equality", term) => format!("{} = {}", text(&each["name"]), ty(&term["type"])),
        (_, list) => format!("{}: {}", text(&each["name"]), bounds(list)),
    };
    let arguments = match tagged(&value["args"]) {
        ("parenthesized", inner) => format!("({}){}", join(&inner["inputs"], ", ", ty), result(inner)),
        (_, inner) => {
            enclose("<", items(&inner["args"]).map(argument).chain(items(&inner["constraints"]).map(constraint)), ">")
        }
    };
    format!("{}{arguments}", text(&value["path"]).rsplit("::").next().unwrap_or_default())
}

pub fn bounds(list: &Value) -> String {
    let bound = |bound: &Value| match tagged(bound) {
        ("trait_bound", inner) => {
            Some(format!("{}{}", if inner["modifier"] == "maybe" { "?" } else { "" }, path(&inner["trait"])))
        }
        ("outlives", name) if name == "'static" => Some("'static".into()),
        _ => None,
    };
    items(list).filter_map(bound).collect::<Vec<_>>().join(" + ")
}

fn result(signature: &Value) -> String {
    enclose(" -> ", [ty(&signature["output"])], "")
}

/// A function or a pointer to one, without the names of its parameters.
pub fn function(value: &Value) -> String {
    let inputs = join(&value["sig"]["inputs"], ", ", |input| ty(&input[1]));
    format!("{}fn({inputs}){}", flag(&value["header"], "is_unsafe", "unsafe "), result(&value["sig"]))
}

pub fn generics(value: &Value) -> String {
    let parameter = |parameter: &Value| match tagged(&parameter["kind"]) {
        ("type", inner) if inner["is_synthetic"] == false => {
            text(&parameter["name"]).to_owned() + &enclose(": ", [bounds(&inner["bounds"])], "")
        }
        ("const", inner) => format!("const {}", ty(&inner["type"])),
        _ => String::new(),
    };
    let predicate = |each: &Value| match tagged(each) {
        ("bound_predicate", inner) => format!("{}: {}", ty(&inner["type"]), bounds(&inner["bounds"])),
        _ => String::new(),
    };
    enclose("<", items(&value["params"]).map(parameter), ">")
        + &enclose(" where ", items(&value["where_predicates"]).map(predicate), "")
}
