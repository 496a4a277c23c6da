//! The released files, and the program run among copies of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Other tests read some of the released files too.
const FOLDERS: [&str; 3] = ["tests/recordings/samples", "tests/load/stored", "tests/release/files"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn released(name: &str) -> PathBuf {
    in_repository("tests/release/files").join(name)
}

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}", self.out))
    }
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let entries = FOLDERS.iter().flat_map(|it| fs::read_dir(in_repository(it)).unwrap());
        let files = entries.map(|entry| entry.unwrap().path());
        for file in files.chain([in_repository("tests/recordings/everything.toml")]) {
            fs::copy(&file, folder.0.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs the program, which must exit with `code`.
    #[track_caller]
    pub fn run(&self, code: i32, arguments: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}\n{out}\n{err}");
        Ran { out, err }
    }
}
