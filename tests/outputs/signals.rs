//! A signal leaves no draft, an older file whole, and a recording that can be read.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::contents;
use crate::streams::shell;
use crate::support::{Folder, YARD};

const ENDLESS: &str = "s.toml --ticks 999999999";
const SIGNALS: [(&str, i32); 2] = [("INT", 2), ("TERM", 15)];

/// A program that does not outlive its test.
struct Running(Child);

impl Running {
    /// Nobody reads its standard output, so it stalls once the pipe is full.
    fn start(mut command: Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    fn send(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    fn wait_until(&mut self, mut is_so: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_so() {
            assert_eq!(self.0.try_wait().unwrap(), None, "it has ended");
            assert!(start.elapsed() < Duration::from_secs(600), "it does not get there");
            sleep(Duration::from_millis(1));
        }
    }

    fn end_by(&mut self, signal: &str) -> ExitStatus {
        self.send(signal);
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The sizes of the drafts in the folder.
fn drafts(folder: &Folder) -> Vec<u64> {
    let entries = folder.path().read_dir().unwrap().map(Result::unwrap);
    let drafts = entries.filter(|it| it.file_name().to_string_lossy().starts_with(".layersim-"));
    drafts.filter_map(|it| Some(it.metadata().ok()?.len())).collect()
}

fn size(folder: &Folder, name: &str) -> u64 {
    folder.path().join(name).metadata().map_or(0, |it| it.len())
}

/// Sends each signal once `is_under_way`, and finds the folder as it was.
fn interrupt(folder: &Folder, arguments: &str, is_under_way: impl Fn(Duration) -> bool) {
    folder.write("old.gif", "old");
    let before = contents(folder);
    for (signal, number) in SIGNALS {
        let (mut running, start) = (Running::start(folder.command(arguments)), Instant::now());
        running.wait_until(|| is_under_way(start.elapsed()));
        assert_eq!(running.end_by(signal).signal(), Some(number), "{arguments}");
        assert!(contents(folder) == before, "{arguments}: {:?}", contents(folder).keys());
    }
}

#[test]
fn a_draft_that_is_half_written_is_removed() {
    let folder = Folder::with(YARD);
    folder.run("run s.toml --ticks 300 --record r").exits(0);
    let is_half_written = |_| drafts(&folder).iter().any(|&size| size > 0);
    interrupt(&folder, "replay r --trace - --stats old.gif", is_half_written);
    interrupt(&folder, "replay r --trace - --stats new", is_half_written);
    // The check before the run makes a draft too, but for a moment only.
    let has_draft_soon = |_| {
        sleep(Duration::from_millis(5));
        !drafts(&folder).is_empty()
    };
    let stays = |_| (0..5).all(has_draft_soon);
    interrupt(&folder, "render r --bare --scale 40 --output old.gif", stays);
    // Opening a pipe that nobody reads holds the run before its first tick.
    shell(&folder, "mkfifo pipe").exits(0);
    interrupt(&folder, "run s.toml --trace old.gif --stats new --record pipe", |_| {
        drafts(&folder).len() == 2
    });
}

#[test]
fn a_command_that_writes_at_its_end_has_written_nothing() {
    let folder = Folder::with(YARD);
    for flags in ["bench --html old.gif --save new", "sweep --csv old.gif", "view -o old.gif"] {
        interrupt(&folder, &format!("{flags} {ENDLESS}"), |time| time.as_millis() > 150);
    }
}

#[test]
#[ignore = "needs a recording that takes seconds to recover"]
fn an_interrupted_recovery_leaves_the_older_file() {
    let folder = Folder::with(YARD);
    folder.run("run s.toml --ticks 100000 --record r").exits(0);
    let is_half_written = |_| drafts(&folder).iter().any(|&size| size > 0);
    interrupt(&folder, "recover r --output old.gif", is_half_written);
}

#[test]
fn an_interrupted_run_finishes_all_its_files() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::with(YARD);
        let mut command = Command::new("env");
        // The tests may themselves run under `nohup`.
        command.args(cfg!(target_os = "linux").then_some("--default-signal=HUP"));
        command.arg(env!("CARGO_BIN_EXE_layersim")).current_dir(folder.path());
        command.args(format!("run {ENDLESS} --record r --trace t --stats c").split(' '));
        let mut running = Running::start(command);
        running.wait_until(|| size(&folder, "t") > 0);
        assert_eq!(running.end_by(signal).code(), Some(130));
        assert!(drafts(&folder).is_empty());
        assert_eq!(folder.run("replay r --trace -").exits(0).out, folder.read("t"));
        assert_eq!(folder.run("replay r --stats -").exits(0).out, folder.read("c"));
    }
}

#[test]
fn a_second_signal_ends_a_run_that_cannot_finish() {
    let folder = Folder::with(&YARD.replace("count = 30", "count = 9000"));
    let mut running = Running::start(folder.command("run s.toml --trace - --stats c"));
    // The first line is longer than a pipe holds.
    let mut trace = BufReader::new(running.0.stdout.take().unwrap());
    assert!(trace.fill_buf().unwrap().starts_with(b"{\"tick\":0"));
    running.send("INT");
    sleep(Duration::from_millis(200));
    assert_eq!((running.0.try_wait().unwrap(), drafts(&folder).len()), (None, 1));
    while running.0.try_wait().unwrap().is_none() {
        running.send("INT");
        sleep(Duration::from_millis(20));
    }
    assert_eq!((running.0.wait().unwrap().code(), contents(&folder).len()), (Some(130), 1));
}

#[test]
fn an_interrupted_sweep_keeps_its_points() {
    for (signal, number) in SIGNALS {
        let folder = Folder::with(YARD);
        let mut running = Running::start(folder.command("sweep s.toml --seed 1-99999 --save all"));
        running.wait_until(|| size(&folder, "all") > 0 && folder.read("all").lines().count() > 2);
        assert_eq!(running.end_by(signal).signal(), Some(number));
        let table = folder.run("sweep --merge all --allow-missing --json").exits(0).json();
        assert_eq!((&table["rows"][0]["seed"], drafts(&folder)), (&1.into(), vec![]));
    }
}

#[test]
fn under_nohup_a_hang_up_does_not_stop_the_run() {
    let folder = Folder::with(YARD);
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_layersim")).current_dir(folder.path());
    nohup.args(format!("run {ENDLESS} --record r --stats c").split(' '));
    let mut running = Running::start(nohup);
    running.wait_until(|| size(&folder, "c") > 0);
    running.send("HUP");
    let some_hundred_ticks_on = size(&folder, "c") + 20_000;
    running.wait_until(|| size(&folder, "c") > some_hundred_ticks_on);
    assert_eq!(running.end_by("TERM").code(), Some(130));
    folder.run("replay r").exits(0);
}
