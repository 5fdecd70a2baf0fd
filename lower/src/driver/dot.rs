//! Flow graphs, for Graphviz.

use super::source::Source;
use super::{Options, Result};
use crate::ir::{Function, text};
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

fn quoted(line: &str) -> String {
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Reads and verifies a module, and gives one graph with a cluster for each function and a node for each block.
pub fn dot(text: &[u8], options: &Options) -> Result<String> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    let mut graph = String::from("digraph {\n    node [shape=box, fontname=monospace];\n");
    while source.next(&mut function)?.is_some() {
        let (module, id) = (source.module(), function.symbol.index());
        let name = source.machine.name(module, function.symbol).to_string();
        graph += &format!("    subgraph cluster_{id} {{\n        label=\"{}\";\n", quoted(&name));
        for block in function.blocks() {
            let lines = quoted(&text::block(module, &function, block).to_string()).replace('\n', "\\l");
            graph += &format!("        f{id}_{} [label=\"{lines}\"];\n", block.index());
            let mut targets: Vec<_> =
                function.last(block).iter().flat_map(|&last| function.targets(&function[last])).collect();
            targets.sort_unstable();
            targets.dedup();
            for target in targets {
                graph += &format!("        f{id}_{} -> f{id}_{};\n", block.index(), target.index());
            }
        }
        graph += "    }\n";
    }
    Ok(graph + "}\n")
}
