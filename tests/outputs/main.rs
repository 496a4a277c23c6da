//! What every command does about the files that it writes, through the program.
#![cfg(feature = "cli")]

mod clashes;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod streams;
#[allow(dead_code)]
#[path = "../load/support.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

/// Every file in the folder itself, with its bytes.
fn contents(folder: &support::Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}
