//! Scenarios, and ways to run, record and read them.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use layersim::record::{
    Broadcast, Counts, Failure, Frame, Loss, Reader, RecordError, Recorder, RecorderBuilder, Shot,
};
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Edit, Heights, Map, Pos, Settings};
use serde_json::Value;

pub const EVERYTHING: &str = include_str!("everything.toml");
pub const POLICIES: &str = include_str!("policies.toml");

/// Small enough to damage at every byte.
pub const TINY: &str = r#"
ticks = 11
map.layers = [{ rows = "...+...\n...#..." }]
spawn = [
  { name = "a", at = [0, 0], range = 4, behavior = { walk = "EE..EEEWWW" } },
  { name = "b", at = [5, 0], range = 5, linger = 1 },
  { name = "c", at = [6, 1], range = 2, tick = 3, behavior = "wander" },
]
event = [{ tick = 2, close = [3, 0] }, { tick = 4, open = [3, 0] }, { tick = 9, despawn = "b" }]
"#;

/// A mesh of ground that rises to the east, with a ridge across it.
pub const SLOPE: &str =
    "v -3 0 1\nv -3 0 4\nv 1 2 4\nv 1 2 1\nv 4 0.5 1\nv 4 0.5 4\nf 1 2 3 4\nf 4 3 6 5\n";

pub fn wanderers(count: u32, ticks: u64) -> String {
    format!(
        "ticks = {ticks}\nmap.size = [24, 24]\n\
         spawn = [{{ name = 'walker', count = {count}, range = 5, behavior = 'wander' }}]\n"
    )
}

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse(text, "test.toml").unwrap_or_else(|error| panic!("{error}"))
}

/// All that a frame shows, owned.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub tick: u64,
    pub hash: u64,
    pub counts: [Counts; 2],
    pub entities: Vec<SeenEntity>,
    pub map: Map,
    pub events: (Vec<Edit>, Vec<Shot>, Vec<Broadcast>, Vec<Failure>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeenEntity {
    pub id: u64,
    pub name: String,
    pub position: Pos,
    pub settings: Settings,
    /// Its set, enters and leaves.
    pub lists: [Vec<u64>; 3],
}

pub fn seen(frame: Frame<'_>) -> Seen {
    let entities = frame.entities().into_iter().map(|entity| SeenEntity {
        id: entity.id(),
        name: entity.name().into(),
        position: entity.position(),
        settings: entity.settings(),
        lists: [entity.sees(), entity.entered(), entity.left()],
    });
    let (edits, shots) = (frame.edits().into(), frame.shots().into());
    Seen {
        tick: frame.tick(),
        hash: frame.hash(),
        counts: [frame.counts(), frame.totals()],
        entities: entities.collect(),
        map: frame.map().clone(),
        events: (edits, shots, frame.broadcasts().into(), frame.failures().into()),
    }
}

/// A file in memory that outlives the recorder.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Vec<u8>>>);

impl Memory {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn options(compact: bool, keyframe_every: u32) -> RecorderBuilder {
    Recorder::builder().lossless(true).compact(compact).keyframe_every(keyframe_every)
}

/// The recording of a scenario, and what the running simulation showed.
pub fn record(text: &str, options: RecorderBuilder) -> (Vec<u8>, Vec<Seen>) {
    record_run(Simulation::new(&scenario(text)).unwrap(), options)
}

pub fn record_run(mut simulation: Simulation, options: RecorderBuilder) -> (Vec<u8>, Vec<Seen>) {
    let (file, mut truth) = (Memory::default(), Vec::new());
    let mut recorder = options.write_to(file.clone()).unwrap();
    while !simulation.is_finished() {
        simulation.step().unwrap();
        recorder.record_simulation(&simulation).unwrap();
        truth.push(seen(simulation.frame().unwrap()));
    }
    assert_eq!(recorder.finish().unwrap(), file.bytes().len() as u64);
    (file.bytes(), truth)
}

pub fn open(bytes: &[u8]) -> Result<Reader, RecordError> {
    Reader::new(Cursor::new(bytes.to_vec()))
}

pub fn read_on(reader: &mut Reader) -> (Vec<Seen>, Vec<Loss>) {
    let (mut frames, mut losses) = (Vec::new(), Vec::new());
    loop {
        match reader.next_frame() {
            Ok(Some(frame)) => frames.push(seen(frame)),
            Ok(None) => return (frames, losses),
            Err(RecordError::Lost(loss)) => losses.push(loss),
            Err(error) => panic!("{error}"),
        }
    }
}

pub fn read_whole(bytes: &[u8]) -> Vec<Seen> {
    let (frames, losses) = read_on(&mut open(bytes).unwrap());
    assert_eq!(losses, []);
    frames
}

/// A scratch folder in which the program runs.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout: {}\nstderr: {}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "`{words}` is not in: {}", self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}", self.out))
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Folder {
    /// With the scenario in `s.toml`.
    pub fn with(scenario: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.toml", scenario);
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// One step of SplitMix64.
pub fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(GOLDEN_RATIO);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        let roll = mix(self.0);
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        (roll % limit as u64) as usize
    }

    /// Each of the four is left at its default, or is ordinary or extreme.
    pub fn heights(&mut self) -> Heights {
        [Heights::with_floor, Heights::with_raise, Heights::with_depth, Heights::with_height]
            .into_iter()
            .fold(Heights::default(), |heights, with| match self.below(12) {
                0 => with(heights, 0),
                1 => with(heights, u16::MAX),
                2..7 => with(heights, self.below(30) as u16),
                _ => heights,
            })
    }
}
