//! Imports point one way, and name the module that defines what they import.

use std::fs;
use std::path::Path;

/// Each may use itself and those before it.
const LAYERS: [&[&str]; 13] = [
    &["model"],
    &["result", "options"],
    &["input"],
    &["graph", "verify"],
    &["engines", "squeeze", "measure"],
    &["planner"],
    &["solve"],
    &["np_hard", "tree"],
    &["plan", "field"],
    &["search"],
    &["routes"],
    &["problem", "stream", "teaching", "volume", "router"],
    &["batch"],
];

fn layer(name: &str) -> usize {
    LAYERS.iter().position(|names| names.contains(&name)).unwrap_or_else(|| panic!("{name:?} is in no layer"))
}

/// Returns how many imports it checked.
fn check(path: &Path, own: &str) -> usize {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| check(&entry.unwrap().path(), own)).sum();
    }
    let text = if path.ends_with("tests.rs") || path.ends_with("samples.rs") {
        String::new()
    } else {
        fs::read_to_string(path).unwrap()
    };
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let used = code.split("use crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(", ").collect(),
        None => vec![rest.split([':', ';']).next().unwrap()],
    });
    used.inspect(|&used| {
        let apart = matches!((own, used), ("verify", "graph") | ("graph" | "engines", "verify"));
        assert!(layer(used) <= layer(own) && !apart, "{} uses {used}", path.display());
    })
    .count()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let entries =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|entry| entry.unwrap().path());
    let modules = entries.filter(|path| !path.ends_with("lib.rs") && !path.ends_with("samples.rs"));
    assert!(
        modules.map(|path| check(&path, path.file_stem().unwrap().to_str().unwrap())).sum::<usize>() > 100
    );
}
