//! Running the program in a scratch folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const EVERYTHING: &str = include_str!("../recordings/everything.toml");

/// It starts with `bridge.toml` and `everything.toml` in it.
pub struct Folder(TempDir);

pub struct Run {
    pub code: i32,
    pub out: String,
    pub error: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("bridge.toml", include_str!("../../scenarios/bridge.toml"));
        folder.write("everything.toml", EVERYTHING);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn count_files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    pub fn run(&self, command: &str) -> Run {
        let mut program = Command::new(env!("CARGO_BIN_EXE_layersim"));
        let output = program.args(command.split(' ')).current_dir(self.0.path()).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { code: output.status.code().unwrap(), out, error }
    }

    #[track_caller]
    pub fn succeed(&self, command: &str) -> String {
        let Run { code, out, error } = self.run(command);
        assert_eq!(code, 0, "{command}: {error}");
        out
    }

    #[track_caller]
    pub fn json(&self, command: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{command} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuse(&self, command: &str, words: &str) {
        let Run { code, error, .. } = self.run(command);
        assert!(code == 2 && error.contains(words), "{command}: exit code {code}: {error}");
    }
}
