//! The README and the pages in `docs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use tempfile::TempDir;

use crate::{PROGRAM, root};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    paths.chain([root().join("README.md")]).map(read).collect()
}

/// Prose and fenced blocks, by turns.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n```")
}

fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    parts(text)
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn folder_with_scenarios() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy(&root().join("scenarios"), &folder.path().join("scenarios"));
    folder
}

fn succeed(command: &mut Command, page: &Path, block: &str) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}:\n{block}\n{}\n{errors}", page.display(), output.status);
}

#[cfg(unix)]
#[test]
#[ignore = "slow without optimisation"]
fn the_commands_of_each_page_succeed_in_order() {
    let programs = Path::new(PROGRAM).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let counts = pages().into_par_iter().map(|(page, text)| {
        let folder = folder_with_scenarios();
        let run = |block: &&str| {
            let mut shell = Command::new("sh");
            succeed(
                shell.args(["-ec", block]).env("PATH", &path).current_dir(&folder),
                &page,
                block,
            );
        };
        blocks(&text, "sh").inspect(run).count()
    });
    assert!(counts.sum::<usize>() > 15);
}

#[test]
fn whole_files_are_valid() {
    let (folder, mut count) = (folder_with_scenarios(), 0);
    for (page, text) in pages() {
        for block in blocks(&text, "toml") {
            fs::write(folder.path().join("example.toml"), block).unwrap();
            let verb = if block.contains("\nticks") || block.starts_with("ticks") {
                "run"
            } else {
                "check"
            };
            succeed(
                Command::new(PROGRAM).args([verb, "example.toml"]).current_dir(&folder),
                &page,
                block,
            );
            count += 1;
        }
    }
    assert!(count > 3);
}

fn anchors(text: &str) -> Vec<String> {
    let headings = parts(text).step_by(2).flat_map(str::lines).filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for (page, text) in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "{name} is not listed"
        );
        let links = parts(&text).step_by(2).flat_map(|prose| prose.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            assert!(anchor.is_empty() || has_anchor(), "{name} links to {link}");
        }
    }
}

#[test]
fn the_readme_states_the_minimum_rust_and_has_a_short_loop() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    assert!(readme.contains(&format!("Rust {}", env!("CARGO_PKG_RUST_VERSION"))));
    assert!(blocks(&readme, "rust").next().unwrap().lines().count() <= 20);
}
