//! A resumed run goes on exactly as the unbroken one did.

use layersim::Direction;
use layersim::replay::{resume, verify};
use layersim::sim::{Action, Behavior, Builder, Simulation, Turn};
use serde_json::json;

use crate::bytes;
use crate::support::*;

#[test]
fn every_feature_resumes_to_the_same_later_ticks() {
    resume_at(&[23, 40]);
}

#[test]
#[ignore = "slow in a debug build"]
fn every_tick_resumes_to_the_same_later_ticks() {
    resume_at(&Vec::from_iter(0..=48));
}

fn resume_at(ticks: &[u64]) {
    let exclusive = EVERYTHING.replace("seed = 11", "seed = 12\nexclusive = true");
    // With a keyframe on every tick, each resumed run starts from its own snapshot, caches cold.
    for (text, compact, every) in
        [(EVERYTHING, true, 1), (&exclusive, false, 1), (EVERYTHING, false, 9)]
    {
        let (file, truth) = record(text, options(compact, every));
        for &tick in ticks {
            let mut simulation = resume(&mut open(&file).unwrap(), tick, |it| it).unwrap();
            for expected in &truth[tick as usize + 1..] {
                simulation.step().unwrap();
                assert_eq!(&seen(simulation.frame().unwrap()), expected, "resumed at {tick}");
            }
            assert!(simulation.is_finished());
        }
    }
}

#[test]
fn the_program_resumes_to_the_same_trace_and_summary() {
    let folder = Folder::with(EVERYTHING);
    let run =
        folder.run("run s.toml --json --trace t --record r --keyframe-every 8").exits(0).json();
    let trace = String::from_utf8(folder.read("t")).unwrap();
    for tick in [0, 15, 16, 48] {
        let resumed =
            folder.run(&format!("run --resume r --from {tick} --json --trace u")).exits(0);
        assert_eq!(resumed.json(), run);
        assert!(
            String::from_utf8(folder.read("u")).unwrap().lines().eq(trace.lines().skip(tick + 1))
        );
    }
    let longer = folder.run("run s.toml --json --ticks 60").exits(0).json();
    assert_eq!(folder.run("run --resume r --json --ticks 60").exits(0).json(), longer);
    folder.run("run --resume r --from 49").exits(2).says("no tick 49");
    folder.run("run --resume r --from 9 --ticks 8").exits(2).says("before tick 9");
}

#[test]
fn a_resumed_recording_stands_alone() {
    for compact in ["", " --compact"] {
        let folder = Folder::with(EVERYTHING);
        let run = folder.run("run s.toml --json --record r").exits(0).json();
        folder.run(&format!("run --resume r --from 19 --record later{compact}")).exits(0);
        assert_eq!(read_whole(&folder.read("later")), read_whole(&folder.read("r"))[20..]);
        let comparison = verify(open(&folder.read("later")).unwrap(), |it| it).unwrap();
        assert_eq!((comparison.difference(), comparison.frames()), (None, 29));
        assert_eq!(folder.run("run --resume later --from 20 --json").exits(0).json(), run);
        folder.run("diff r later").exits(0).says("starts at tick 20");
        folder.run("run --resume later --from 5").exits(2).says("its ticks are 20 to 48");
    }
}

#[test]
fn further_events_change_only_what_follows_them() {
    let folder = Folder::with(TINY);
    let event = "{ tick = 7, teleport = { who = 'a', to = [1, 1] } }";
    folder.write("if.toml", format!("event = [{event}]"));
    folder.write("both.toml", TINY.replace("event = [", &format!("event = [{event}, ")));
    folder.run("run s.toml --record r").exits(0);
    let resumed = folder.run("run --resume r --from 5 --events if.toml --record q --json").exits(0);
    assert_eq!(resumed.json(), folder.run("run both.toml --json").exits(0).json());
    std::fs::rename(folder.path("if.toml"), folder.path("moved.toml")).unwrap();
    folder.run("replay q --verify").exits(0);
    let found = folder.run("diff r q --json").exits(1).json();
    assert_eq!(
        [&found["tick"], &found["entity"], &found["values"][1]],
        [&json!(7), &json!(1), &json!([1, 1, 1])]
    );
    folder.run("run --resume r --from 7 --events moved.toml").exits(2).says("moved.toml");
}

#[test]
fn another_seed_changes_only_what_follows() {
    let folder = Folder::with(&wanderers(9, 20));
    folder.run("run s.toml --record r").exits(0);
    folder.run("run --resume r --from 10 --seed 5 --record q").exits(0);
    assert_eq!(folder.run("diff r q --json").exits(1).json()["tick"], 11);
    folder.run("replay q --verify").exits(0);
}

#[test]
fn a_run_goes_on_after_the_last_sound_tick_whatever_follows_it() {
    for compact in [false, true] {
        let (file, _) = record(TINY, options(compact, 4));
        let (folder, blocks, mut dice) = (Folder::with(TINY), bytes::split(&file), Dice(1));
        let trace = folder.run("run s.toml --trace -").lines();
        let goes_on = |damaged: &[u8], last_sound: u64| {
            folder.write("r", damaged);
            let resumed = folder.run("run --resume r --trace -").exits(0);
            assert_eq!(resumed.lines(), trace[last_sound as usize + 1..]);
            resumed
        };
        for pair in blocks[1..].windows(2).skip(usize::from(compact)).step_by(2) {
            let (last_sound, span) = (pair[0].ticks.1, &pair[1].span);
            // From a block's start, from within its head, and from within its body.
            for from in [0, 20, 44].map(|bytes| span.start + bytes) {
                let mut damaged = file.clone();
                damaged[from..].iter_mut().for_each(|byte| *byte = dice.below(256) as u8);
                goes_on(&damaged, last_sound);
                damaged[from..].fill(0);
                goes_on(&damaged, last_sound);
            }
        }
        // The disk kept some later pages: all heads and the end mark, or the last deltas.
        let mut damaged = file.clone();
        for block in blocks.iter().filter(|it| it.ticks.0 >= 8) {
            damaged[block.span.start + 44..block.span.end].fill(0);
            goes_on(&damaged, 7).says("r is damaged after tick 7");
        }
        goes_on(&[&file[..], &[0; 4096]].concat(), 11);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_recording_from_a_power_cut_goes_on() {
    let folder = Folder::with("");
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/faults/runs/zero-tail.lsr");
    folder.write("r", std::fs::read(file).unwrap());
    let resumed = folder.run("run --resume r --json").exits(0).says("after tick 250");
    assert_eq!(resumed.json()["hash"], "6e4e248a4e19ca8c");
}

#[test]
fn arrivals_go_on_past_the_recorded_end() {
    let text = "ticks = 10\nmap.size = 16\nspawn = [\n\
        { name = 'steady', rate = 0.5, range = 2 }, { name = 'ramp', rate = [0, 2], range = 2 }]";
    let folder = Folder::with(text);
    let entities = |arguments| folder.run(arguments).exits(0).json()["entities"].as_u64().unwrap();
    let recorded = entities("run s.toml --record r --json");
    assert_eq!(entities("run --resume r --ticks 20 --record q --json"), recorded + 5 + 20);
    assert_eq!(entities("run --resume r --from 3 --ticks 20 --json"), recorded + 5 + 20);
    assert_eq!(entities("run --resume q --from 15 --ticks 30 --json"), recorded + 10 + 40);
    folder.run("replay q --verify").exits(0);
    folder.run("run s.toml --ticks 20 --record longer").exits(0);
    folder.run("replay longer --verify").exits(0);
}

/// Walks ever longer legs, so that a lost count shows.
#[derive(serde::Serialize, serde::Deserialize)]
struct Spiral {
    steps: usize,
}

impl Behavior for Spiral {
    fn decide(&mut self, _: &mut Turn<'_>) -> Action {
        self.steps += 1;
        Action::Step(Direction::ALL[self.steps.isqrt() % 4])
    }
}

#[test]
fn a_programs_own_behavior_is_verified_and_resumed() {
    let text = "ticks = 20\nmap.size = [20, 20]\n\
        spawn = [{ name = 'a', at = [9, 9], behavior = { custom = 'spiral', with.steps = 0 } }]";
    let register = |builder: Builder| builder.behavior::<Spiral>("spiral");
    let simulation = register(Simulation::builder(&scenario(text))).build().unwrap();
    let (file, truth) = record_run(simulation, options(true, 4));
    let comparison = verify(open(&file).unwrap(), register).unwrap();
    assert_eq!((comparison.difference(), comparison.frames()), (None, 21));
    for tick in 0..20 {
        let mut simulation = resume(&mut open(&file).unwrap(), tick, register).unwrap();
        simulation.run().unwrap();
        assert_eq!(seen(simulation.frame().unwrap()), truth[20]);
    }
    let folder = Folder::with("");
    folder.write("r", file);
    folder.run("replay r").exits(0);
    folder.run("replay r --verify").exits(2).says("spiral");
}
