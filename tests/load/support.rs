//! A scratch folder with a scenario, and the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// Players and monsters on both sides of a wall.
pub const YARD: &str = r#"
ticks = 12
tick_rate = 4
map.size = [16, 12]
map.layers = [{ layer = 1, at = [2, 6], rows = '############' }]
spawn = [
  { name = "player", count = 10, range = 6, behavior = "wander" },
  { name = "monster", count = 30, range = 0, behavior = "wander" },
]
"#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// With the scenario in `s.toml`.
    pub fn with(scenario: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.toml", scenario);
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// The result of a load test that passes.
    #[track_caller]
    pub fn bench(&self, flags: &str) -> Value {
        self.bench_of("s.toml", flags)
    }

    #[track_caller]
    pub fn bench_of(&self, file: &str, flags: &str) -> Value {
        self.run(&format!("bench {file} --json {flags}")).exits(0).json()
    }
}

pub struct Ran {
    code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code(), out: text(stdout), err: text(stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "expected: {words}\nfound: {}", self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The number at a path such as `tick_ms.p99`.
#[track_caller]
pub fn number(report: &Value, path: &str) -> f64 {
    let found = path.split('.').fold(report, |value, key| &value[key]);
    found.as_f64().unwrap_or_else(|| panic!("{path} is {found}"))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn csv_rows(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
