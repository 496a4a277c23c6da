//! Imports run one way: between modules as the table in `docs/architecture.md` says, and in no
//! circle inside any folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::root;

type ModulePath = Vec<String>;

/// A path that a file names, from the crate's root.
struct Import {
    path: ModulePath,
    /// What a `use` calls it.
    name: String,
    is_reexport: bool,
}

/// Every source file by its module path, without comments and unit tests.
fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<ModulePath, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = [module, &[stem.to_owned()]].concat();
        if path.is_dir() {
            sources(&path, &own, found);
        } else if path.extension().is_some_and(|it| it == "rs")
            && !["tests", "main"].contains(&stem)
        {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("\nmod tests {").next().unwrap().lines();
            let code = lines.filter(|line| !line.trim_start().starts_with("//"));
            let module = if ["mod", "lib"].contains(&stem) { module.to_vec() } else { own };
            found.insert(module, Vec::from_iter(code).join("\n"));
        }
    }
}

fn word<'a>(text: &mut &'a str) -> &'a str {
    let all = text.trim_start();
    let end = all.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(all.len());
    *text = &all[end..];
    &all[..end]
}

fn skip(text: &mut &str, token: &str) -> bool {
    text.trim_start().strip_prefix(token).inspect(|rest| *text = rest).is_some()
}

/// Reads a path or a tree of paths off `text`, each with the name that it gets.
fn read_tree(text: &mut &str, mut path: ModulePath, found: &mut Vec<(ModulePath, String)>) {
    if skip(text, "{") {
        while !skip(text, "}") {
            read_tree(text, path.clone(), found);
            skip(text, ",");
        }
        return;
    }
    skip(text, "*");
    match word(text) {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" | "" => {}
        name => path.push(name.into()),
    }
    if skip(text, "::") {
        return read_tree(text, path, found);
    }
    let name = if skip(text, "as ") { Some(word(text).into()) } else { path.last().cloned() };
    found.push((path, name.unwrap_or_default()));
}

fn imports(module: &ModulePath, code: &str) -> Vec<Import> {
    let (mut imports, mut rest) = (Vec::new(), code);
    let is_start =
        |text: &str| ["use ", "crate::", "super::"].iter().any(|it| text.starts_with(it));
    while let Some(start) = rest.char_indices().map(|it| it.0).find(|&at| is_start(&rest[at..])) {
        let line = rest[..start].rsplit('\n').next().unwrap().trim();
        let is_reexport = line.starts_with("pub") && line.split(' ').count() == 1;
        rest = &rest[start..];
        let is_use = skip(&mut rest, "use ");
        if is_use && !line.is_empty() && !is_reexport {
            continue;
        }
        let mut found = Vec::new();
        read_tree(&mut rest, module.clone(), &mut found);
        found.iter_mut().filter(|_| !is_use).for_each(|(_, name)| name.clear());
        imports.extend(found.into_iter().map(|(path, name)| Import { path, name, is_reexport }));
    }
    imports
}

/// The module that defines what `path` names, behind any re-exports.
fn definer(all: &BTreeMap<ModulePath, Vec<Import>>, path: &[String]) -> ModulePath {
    let depth = (0..=path.len()).rfind(|&depth| all.contains_key(&path[..depth])).unwrap();
    let names = |it: &&Import| Some(&it.name) == path.get(depth) && it.path != path[..=depth];
    match all[&path[..depth]].iter().find(names) {
        Some(import)
            if !import.path.starts_with(&path[..depth])
                || all.contains_key(&import.path[..=depth]) =>
        {
            definer(all, &[&import.path, &path[depth + 1..]].concat())
        }
        _ => path[..depth].to_vec(),
    }
}

/// By folder: which of its files and subfolders imports which. Its `mod.rs` is called "mod".
fn edges() -> BTreeMap<ModulePath, BTreeSet<[String; 2]>> {
    let (mut code, mut edges) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
    sources(&root().join("src"), &[], &mut code);
    let all = BTreeMap::from_iter(code.iter().map(|(it, code)| (it.clone(), imports(it, code))));
    for (from, imports) in &all {
        for to in imports.iter().filter(|it| !it.is_reexport).map(|it| definer(&all, &it.path)) {
            let common = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
            let ends =
                [from, &to].map(|path| path.get(common).map_or("mod", String::as_str).to_owned());
            edges.entry(from[..common].to_vec()).or_default().extend((*from != to).then_some(ends));
        }
    }
    edges
}

#[test]
fn a_module_imports_only_from_rows_below_its_own() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table =
        page.split_once("| Module |").unwrap().1.lines().skip(2).take_while(|row| !row.is_empty());
    let mut rows = BTreeMap::new();
    for (number, row) in table.enumerate() {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        rows.extend(names.map(|name| (name, number)));
    }
    let top = edges().remove(&Vec::new()).unwrap();
    for [from, to] in &top {
        assert!(rows[&from[..]] < *rows.get(&to[..]).expect(to), "{from} imports {to}");
    }
    assert!(top.len() > 50);
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let mut all = edges();
    assert!(all[&vec!["interest".to_owned()]].contains(&["teams", "groups"].map(String::from)));
    for edges in all.values_mut() {
        // An edge is in no circle if nothing leads to it, or on from it.
        for _ in 0..edges.len() {
            let [starts, ends] =
                [0, 1].map(|end| BTreeSet::from_iter(edges.iter().map(|it| it[end].clone())));
            edges.retain(|[from, to]| ends.contains(from) && starts.contains(to));
        }
    }
    all.retain(|_, edges| !edges.is_empty());
    assert!(all.is_empty(), "{all:?}");
}
