//! A recording gives back exactly what the run showed, read forwards or from any tick.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use layersim::record::{Reader, ShotOutcome};

use crate::support::*;

#[test]
fn every_feature_comes_back_from_both_kinds_of_recording() {
    for (compact, keyframe_every) in [(false, 1), (false, 7), (false, 100), (true, 1), (true, 7)] {
        let (file, truth) = record(EVERYTHING, options(compact, keyframe_every));
        assert_eq!(read_whole(&file), truth, "compact {compact}, every {keyframe_every}");
        let reader = open(&file).unwrap();
        let info = reader.info();
        assert_eq!((info.name(), info.tick_rate()), (Some("everything"), 10.0));
        assert_eq!((info.is_compact(), reader.ticks()), (compact, Some(0..=48)));
    }
}

#[test]
fn the_scenario_of_every_feature_exercises_them() {
    let (_, truth) = record(EVERYTHING, options(true, 100));
    let shots: Vec<_> = truth.iter().flat_map(|frame| &frame.events.1).collect();
    assert!(shots.iter().any(|shot| shot.outcome == ShotOutcome::Flying));
    let totals = truth[48].counts[1];
    assert!(totals.hits() > 0 && totals.deliveries() > 0 && totals.leaves() > 100, "{totals:?}");
    assert_ne!(truth[0].map, truth[48].map);
}

#[test]
fn a_seek_to_any_tick_gives_that_tick_and_those_after() {
    for compact in [false, true] {
        let (file, truth) = record(EVERYTHING, options(compact, 5));
        let mut reader = open(&file).unwrap();
        for tick in (0..=49).rev().step_by(3) {
            reader.seek(tick).unwrap();
            for expected in truth.iter().skip(tick as usize).map(Some).chain([None]).take(7) {
                assert_eq!(reader.next_frame().unwrap().map(seen).as_ref(), expected);
            }
        }
        let mut dice = Dice(3);
        for tick in (0..20).map(|_| dice.below(49)) {
            reader.seek(tick as u64).unwrap();
            assert_eq!(seen(reader.next_frame().unwrap().unwrap()), truth[tick]);
        }
    }
}

#[test]
fn sets_too_long_for_a_byte_come_back() {
    let crowd = "ticks = 3\nmap.size = [30, 4]\n\
        spawn = [{ name = 'a', count = 300, at = [0, 0], range = 2 }, { name = 'b', at = [20, 0] }]\n\
        event = [{ tick = 1, teleport = { who = 'b', to = [1, 1] } }, { tick = 2, despawn = 'a' }]";
    let (file, truth) = record(crowd, options(false, 100));
    assert_eq!(truth[2].entities[0].lists[2].len(), 300);
    assert_eq!(read_whole(&file), truth);
}

#[test]
fn a_map_of_many_chunks_comes_back() {
    for map in ["size = [700, 300]", "generate = { kind = 'city', size = [260, 140] }"] {
        let text = format!("ticks = 1\nmap.{map}\nspawn = [{{ name = 'a', count = 3 }}]");
        let (file, truth) = record(&text, options(true, 100));
        assert_eq!(read_whole(&file), truth);
    }
}

struct Counted(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| _ = self.1.fetch_add(length, Ordering::Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_seek_reads_as_little_at_the_end_of_a_file_as_at_its_start() {
    let (file, truth) = record(&wanderers(4, 1999), options(false, 20));
    for tick in [19, 1019, 1999] {
        let read = Arc::new(AtomicUsize::new(0));
        let mut reader = Reader::new(Counted(Cursor::new(file.clone()), read.clone())).unwrap();
        reader.seek(tick).unwrap();
        assert_eq!(seen(reader.next_frame().unwrap().unwrap()), truth[tick as usize]);
        assert!(read.load(Ordering::Relaxed) < file.len() / 20, "{read:?} of {}", file.len());
    }
}

#[test]
fn the_program_replays_what_it_ran_with_no_other_file() {
    for compact in ["", " --compact"] {
        let folder = Folder::with(EVERYTHING);
        let run = folder.run(&format!("run s.toml --json --trace t --record r{compact}")).exits(0);
        let short = folder.run("run s.toml --json --ticks 20 --threads 3").exits(0).json();
        std::fs::remove_file(folder.path("s.toml")).unwrap();
        assert_eq!(folder.run("replay r --json").exits(0).json(), run.json());
        assert_eq!(folder.run("replay r --json --from 9 --to 20").exits(0).json(), short);
        let verified = folder.run("replay r --json --verify").exits(0).json();
        assert_eq!((&verified["hash"], &verified["verified"]), (&run.json()["hash"], &true.into()));
        let trace = String::from_utf8(folder.read("t")).unwrap();
        assert_eq!(folder.run("replay r --trace -").exits(0).out, trace);
        let window = folder.run("replay r --trace - --from 30 --to 32 --verify").exits(0).out;
        assert!(window.lines().eq(trace.lines().skip(30).take(3)));
        folder.run("replay r --from 49").exits(2).says("no tick 49: its ticks are 0 to 48");
        folder.run("replay r --from 9 --to 8").exits(2).says("--from 9 is after --to 8");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_workload_verifies_with_the_hash_of_its_run() {
    let folder = Folder::with("");
    for name in ["city", "clutter", "crowd", "dungeon", "mall", "siege", "sparse"] {
        let file = format!("{}/../shared/workloads/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        for run in
            ["run --ticks 20 --json --record r", "run --ticks 20 --json --compact --record r"]
        {
            let run = Ran::from(folder.command(run).arg(&file).output().unwrap()).exits(0).json();
            let replay = folder.run("replay r --verify --json").exits(0).json();
            assert_eq!((&replay["hash"], &replay["ticks"]), (&run["hash"], &20.into()), "{name}");
        }
    }
}
