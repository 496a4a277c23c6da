//! Whatever ends the process, the recording holds the ticks that were written, and says so.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use layersim::record::Reader;

use crate::support::*;

const ENDLESS: u64 = 1_000_000_000;

/// Starts an endless run, and waits until its recording has some blocks.
fn start_recording(folder: &Folder) -> Child {
    let mut child = folder.command("run s.toml --record r --json").spawn().unwrap();
    let start = Instant::now();
    let written = || Reader::open(folder.path("r")).ok()?.ticks().map(|ticks| *ticks.end());
    while written() < Some(120) {
        if start.elapsed() > Duration::from_secs(300) || child.try_wait().unwrap().is_some() {
            child.kill().unwrap();
            panic!("nothing was recorded: {}", Ran::from(child.wait_with_output().unwrap()).err);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

/// Replays a cut recording, holds it to a fresh run, and returns its last tick.
fn replay_cut(folder: &Folder) -> u64 {
    let replay = folder.run("replay r --json").exits(3);
    let last = replay.json()["ticks"].as_u64().unwrap();
    let replay = replay.says(&format!("ticks {} to {ENDLESS} are lost", last + 1));
    let run = folder.run(&format!("run s.toml --json --ticks {last}")).exits(0);
    assert_eq!(replay.json()["hash"], run.json()["hash"]);
    last
}

#[test]
fn a_killed_run_replays_and_resumes() {
    let folder = Folder::with(&wanderers(8, ENDLESS));
    let mut child = start_recording(&folder);
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    let end = replay_cut(&folder) + 20;
    let resumed = folder.run(&format!("run --resume r --json --ticks {end}")).exits(0);
    assert_eq!(resumed.json(), folder.run(&format!("run s.toml --json --ticks {end}")).json());
}

#[test]
fn an_interrupted_run_finishes_its_file() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::with(&wanderers(8, ENDLESS));
        let child = start_recording(&folder);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let run = Ran::from(child.wait_with_output().unwrap()).exits(130).says("interrupted");
        let replay = folder.run("replay r --json").exits(0).says("of a planned 1000000000");
        assert_eq!(replay.json(), run.json());
    }
}

/// Runs the program with writes failing past a file size, as they do on a full disk.
fn run_with_room(folder: &Folder, blocks: u32, arguments: &str) -> Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_layersim")]).current_dir(folder.path(""));
    shell.output().unwrap().into()
}

#[test]
fn a_failed_write_ends_the_run_and_leaves_the_whole_blocks() {
    let folder = Folder::with(&wanderers(8, ENDLESS));
    let run = run_with_room(&folder, 16, "run s.toml --record r").exits(2).says("cannot write r");
    run.says(&format!("the ticks up to {} are in it", replay_cut(&folder)));
}

#[test]
fn a_run_that_does_not_start_leaves_older_files_as_they_were() {
    let folder = Folder::with(TINY);
    folder.write("typo.toml", "tiks = 3");
    folder.write("crowd.toml", wanderers(50, 5) + "limits.pairs = 3");
    folder.run("run s.toml --record r --trace t").exits(0);
    let before = (folder.read("r"), folder.read("t"), folder.read("s.toml"), folder.names());
    for (arguments, words) in [
        ("run typo.toml --record r --trace t", "tiks"),
        ("run crowd.toml --record r --trace t", "limit"),
        ("run s.toml --record r --trace absent/t", "cannot write absent/t"),
        ("run s.toml --record absent/r --trace t", "cannot write absent/r"),
        ("run s.toml --record r --trace ./r", "would both write"),
        ("run s.toml --record s.toml", "would overwrite"),
        ("run s.toml --record r --trace t --only nobody", "nobody"),
        ("run --resume r --from 3 --record r", "would overwrite"),
        ("replay r --trace r", "would overwrite"),
        ("replay r --from 99 --trace t", "no tick 99"),
    ] {
        folder.run(arguments).exits(2).says(words);
    }
    run_with_room(&folder, 0, "run s.toml --record r").exits(2).says("cannot write r");
    assert!(before == (folder.read("r"), folder.read("t"), folder.read("s.toml"), folder.names()));
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::with(TINY);
    folder.write("real", "old");
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.run("run s.toml --record link").exits(0);
    assert!(folder.path("link").is_symlink());
    assert_eq!(read_whole(&folder.read("real")).len(), 12);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&wanderers(40, ENDLESS));
    folder.run("run s.toml --ticks 400 --record long").exits(0);
    for arguments in
        ["run s.toml --trace - --record r", "run s.toml --stats -", "replay long --trace -"]
    {
        let mut child = folder.command(arguments).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(first.contains("tick"));
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).err, "");
    }
    folder.run("replay r").exits(0);
}
