//! Imports run one way, from the driver down to the shared records.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The folders of `src`, lowest first.
const LAYERS: [&str; 9] = ["records", "passes", "abi", "platform", "output", "assemble", "jit", "targets", "driver"];

/// The records of function pointers, through which a lower layer calls a higher one, and the default list of targets.
const UPWARD: [(&str, &str); 5] = [
    ("passes/backend/mod.rs", "assemble"),
    ("platform/machine.rs", "assemble"),
    ("platform/mod.rs", "assemble"),
    ("platform/mod.rs", "output"),
    ("platform/mod.rs", "targets"),
];

fn find_upward(root: &Path, path: &str, above: &[&'static str], found: &mut BTreeSet<(String, &str)>) {
    let Ok(entries) = fs::read_dir(root.join(path)) else {
        let text = fs::read_to_string(root.join(path)).unwrap();
        let is_named = |layer: &&&str| {
            let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            code.any(|line| line.contains(&format!("crate::{layer}::")))
        };
        return found.extend(above.iter().filter(is_named).map(|&layer| (path.into(), layer)));
    };
    for entry in entries {
        find_upward(root, &format!("{path}/{}", entry.unwrap().file_name().display()), above, found);
    }
}

#[test]
fn no_layer_imports_a_higher_one() {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), BTreeSet::new());
    for (at, layer) in LAYERS.iter().enumerate() {
        find_upward(&root, layer, &LAYERS[at + 1..], &mut found);
    }
    assert_eq!(found, UPWARD.map(|(file, layer)| (file.into(), layer)).into());
}
