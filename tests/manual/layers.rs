//! Imports run one way, as the table in `docs/architecture.md` says.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::root;

/// The sources under `folder`, without their comments and unit tests.
fn code(folder: &Path) -> String {
    let read = |entry: fs::DirEntry| match entry.path() {
        path if path.is_dir() => code(&path),
        path if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") => {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            lines.filter(|line| !line.trim_start().starts_with("//")).collect()
        }
        _ => String::new(),
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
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
    let modules = fs::read_dir(root().join("src")).unwrap().map(|entry| entry.unwrap().path());
    let mut imports = 0;
    for folder in modules.filter(|path| path.is_dir()) {
        let module = folder.file_name().unwrap().to_str().unwrap();
        let row = *rows.get(module).expect(module);
        for path in code(&folder).split("crate::").skip(1) {
            let list = path
                .strip_prefix('{')
                .map_or(path.split(',').next(), |rest| rest.split(';').next());
            for item in list.unwrap().split(',') {
                let name = item.trim().split(|it: char| !it.is_ascii_lowercase()).next().unwrap();
                if let Some(&other) = rows.get(name).filter(|_| name != module) {
                    assert!(other > row, "{module} imports {name}");
                    imports += 1;
                }
            }
        }
    }
    assert!(imports > 100);
}
