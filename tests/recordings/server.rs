//! A server that has only `Interest` records its own ticks and ids, and never waits for the disk.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use layersim::record::{RecordError, Recorder};
use layersim::{Cell, Channel, CrossLayer, Edit, Interest, Map, Pin, Pos, Settings};
use serde_json::json;

use crate::support::*;

/// Ids that no JSON number holds.
const FIRST_ID: u64 = u64::MAX - 15;

/// A world in which everything that can change does, at random.
pub struct Server {
    pub interest: Interest,
    dice: Dice,
}

impl Server {
    pub fn new(seed: u64) -> Self {
        let mut map = Map::open(140, 9).unwrap();
        map.fill(Pos::new(126, 2, 2), 4, 3, Cell::FLOOR).unwrap();
        let mut dice = Dice(seed);
        if seed % 4 < 2 {
            map.set_cross_layer(Channel::SIGHT, CrossLayer::Ray);
            map.set_storey(20);
            map.set_eye(9).unwrap();
            for at in (121..135).map(|x| Pos::new(x, x % 9, 1)) {
                map.edit(Edit::Heights { at, heights: dice.heights() }).unwrap();
            }
        }
        Self { interest: Interest::new(map), dice }
    }

    fn place(&mut self) -> Pos {
        let [x, y, layer] = [14, 9, 2].map(|limit| self.dice.below(limit));
        Pos::new(121 + x as u16, y as u16, 1 + layer as u8)
    }

    fn settings(&mut self) -> Settings {
        let [range, linger, policy] = [8, 4, 15].map(|limit| self.dice.below(limit));
        let settings = Settings::new(range as u8).with_linger(linger as u32);
        match policy {
            0 => settings.with_keep_range(9),
            1 => settings.with_hidden(true),
            2 => settings.with_team(Some(u32::MAX)),
            3 => settings.with_cap(Some(2)),
            4 => settings.with_always_visible(true),
            5 => settings.with_xray(true),
            6 => settings.with_lookahead(1),
            7 => settings.with_prominence(250).with_priority(255),
            8 => settings.with_size(2).with_priority(1),
            9 => settings.with_phases(1 << 63),
            10 => settings.with_sees_phases(Some(u64::MAX)),
            11 | 12 => settings.with_party(Some(0)),
            _ => settings,
        }
    }

    /// Runs a tick, and returns what the server itself sees.
    pub fn tick(&mut self) -> (Vec<SeenEntity>, Map) {
        for _ in 0..9 {
            let (id, at, settings) =
                (FIRST_ID + self.dice.below(16) as u64, self.place(), self.settings());
            let (action, world) = (self.dice.below(12), &mut self.interest);
            match action {
                _ if world.handle(id).is_none() => drop(world.insert(id, at, settings).unwrap()),
                0 => world.remove(id).unwrap(),
                1 => drop(world.remove(id).and_then(|()| world.insert(id, at, settings)).unwrap()),
                2 => world.set(id, settings).unwrap(),
                3 => {
                    let before = world.settings(id).unwrap();
                    world.set(id, settings).and_then(|()| world.set(id, before)).unwrap();
                }
                4 => world.edit(Edit::Cell { at, cell: Cell::WALL }).unwrap(),
                5 => world.edit(Edit::Cell { at, cell: Cell::FLOOR }).unwrap(),
                6 => world.edit(Edit::Cell { at, cell: Cell::VOID }).unwrap(),
                7 | 8 if !world.map().cell(at).is_void() => {
                    world.edit(Edit::Heights { at, heights: self.dice.heights() }).unwrap();
                }
                _ => world.move_to(id, at).unwrap(),
            }
            // Between any two, so that some are removed before the update and some inserted again.
            let pair = [(); 2].map(|()| world.handle(FIRST_ID + self.dice.below(16) as u64));
            let pin = [Pin::Always, Pin::Never, Pin::Allow].get(self.dice.below(4)).copied();
            if let [Some(watcher), Some(target)] = pair {
                world.pin(watcher, target, pin).unwrap();
            }
        }
        self.interest.update().unwrap();
        let entities = (FIRST_ID..=u64::MAX).filter_map(|id| {
            let view = self.interest.view(id)?;
            let mut lists = [view.sees(), view.entered(), view.left()].map(Vec::from_iter);
            lists.iter_mut().for_each(|ids| ids.sort_unstable());
            let (position, settings) = (view.position(), self.interest.settings(id)?);
            Some(SeenEntity { id, name: name(id), position, settings, lists })
        });
        (entities.collect(), self.interest.map().clone())
    }

    pub fn record(&mut self, recorder: &mut Recorder, tick: u64) -> Truth {
        let (entities, map) = self.tick();
        recorder.record_named(tick, &self.interest, name).unwrap();
        (tick, entities, map)
    }
}

fn name(id: u64) -> String {
    format!("player{}", id - FIRST_ID)
}

type Truth = (u64, Vec<SeenEntity>, Map);

fn essence(frames: Vec<Seen>) -> Vec<Truth> {
    frames.into_iter().map(|frame| (frame.tick, frame.entities, frame.map)).collect()
}

#[test]
fn a_server_that_starts_recording_late_gets_its_ticks_and_ids_back() {
    record_late(4..6);
}

#[test]
#[ignore = "slow in a debug build"]
fn so_do_many_servers() {
    record_late(0..12);
}

fn record_late(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let (mut server, file) = (Server::new(seed), Memory::default());
        (0..seed / 2).for_each(|_| drop(server.tick()));
        let mut recorder = options(seed % 2 == 1, 7).write_to(file.clone()).unwrap();
        let truth: Vec<_> =
            (0..40).map(|n| server.record(&mut recorder, (1 << 40) + 3 * n)).collect();
        recorder.finish().unwrap();
        assert_eq!(essence(read_whole(&file.bytes())), truth, "seed {seed}");
        let mut reader = open(&file.bytes()).unwrap();
        for from in [35, 28, 21, 13, 7] {
            reader.seek(truth[from].0 - 1).unwrap();
            assert_eq!(essence(read_on(&mut reader).0), truth[from..], "seed {seed}");
            reader.seek(truth[from].0).unwrap();
            assert_eq!(essence(read_on(&mut reader).0), truth[from..], "seed {seed}");
        }
    }
}

#[test]
fn the_program_reads_a_servers_recording() {
    let folder = Folder::with("");
    let mut interest = Interest::new(Map::open(9, 1).unwrap());
    let mut recorder = Recorder::builder().create(folder.path("r")).unwrap();
    interest.insert(1 << 53, Pos::new(0, 0, 1), Settings::new(8)).unwrap();
    interest.insert((1 << 53) + 1, Pos::new(8, 0, 1), Settings::new(0)).unwrap();
    for tick in [500, 502] {
        interest.update().unwrap();
        recorder.record(tick, &interest).unwrap();
        interest.edit(Edit::Cell { at: Pos::new(4, 0, 1), cell: Cell::WALL }).unwrap();
    }
    drop(recorder);
    let ticks = folder.run("replay r --trace -").exits(0).lines();
    let entity = json!({ "id": 1u64 << 53, "name": "", "pos": [0, 0, 1], "sees": [], "entered": [], "left": ["9007199254740993"] });
    assert_eq!((&ticks[1]["tick"], &ticks[1]["entities"][0]), (&json!(502), &entity));
    let why = |tick| {
        folder.run(&format!(
            "why r --tick {tick} --watcher 9007199254740992 --target 9007199254740993"
        ))
    };
    assert!(why(502).exits(0).out.contains("wall at [4, 0, 1]"));
    why(501).exits(2).says("no tick 501");
    folder.run("replay r --from 501 --to 501").exits(2).says("no tick 501");
    folder.run("replay r --verify").exits(2).says("holds no scenario");
    folder.run("run --resume r --from 500").exits(2).says("holds no scenario");
}

#[test]
fn rotated_files_stand_alone_and_lose_no_tick() {
    for compact in [false, true] {
        let (folder, mut server, mut truth) = (Folder::with(""), Server::new(5), Vec::new());
        let mut recorder = options(compact, 100).create(folder.path("0")).unwrap();
        for tick in 0..30 {
            truth.push(server.record(&mut recorder, tick));
            if tick % 10 == 9 {
                recorder.rotate(folder.path((tick + 1).to_string()));
            }
        }
        recorder.finish().unwrap();
        assert_eq!(folder.names(), ["0", "10", "20", "s.toml"]);
        for (file, truth) in ["0", "10", "20"].into_iter().zip(truth.chunks(10)) {
            assert_eq!(essence(read_whole(&folder.read(file))), truth);
        }
    }
}

#[test]
fn a_rotation_that_fails_is_reported_once_and_loses_no_tick() {
    let (folder, mut server) = (Folder::with(""), Server::new(5));
    let mut recorder = options(false, 100).create(folder.path("r")).unwrap();
    let mut errors = Vec::new();
    for tick in 0..9 {
        server.tick();
        errors.extend(recorder.record(tick, &server.interest).err());
        if tick == 3 {
            recorder.rotate(folder.path("absent/next"));
        }
    }
    errors.extend(recorder.finish().err());
    assert!(
        matches!(&errors[..], [error] if error.to_string().contains("goes on in")),
        "{errors:?}"
    );
    assert_eq!(read_whole(&folder.read("r")).len(), 9);
}

/// A disk that hangs for as long as the test holds its lock.
struct Slow(Memory, Arc<Mutex<()>>);

impl Write for Slow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = self.1.lock().unwrap();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(300));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_disk_that_hangs_costs_ticks_and_no_time() {
    for compact in [false, true] {
        let (file, disk, mut server) =
            (Memory::default(), Arc::new(Mutex::new(())), Server::new(8));
        let builder = Recorder::builder().compact(compact).backlog(8000);
        let mut recorder = builder.write_to(Slow(file.clone(), disk.clone())).unwrap();
        // If recording waited for the disk, this thread would never let go of it.
        let hang = disk.lock().unwrap();
        let mut truth: Vec<_> = (0..60).map(|tick| server.record(&mut recorder, tick)).collect();
        assert!((30..60).contains(&recorder.dropped()), "{}", recorder.dropped());
        drop(hang);
        wait_until(|| {
            let dropped = recorder.dropped();
            truth.push(server.record(&mut recorder, truth.len() as u64));
            recorder.dropped() == dropped
        });
        let dropped = recorder.dropped() as usize;
        recorder.finish().unwrap();
        let last = truth.pop().unwrap();
        truth.splice(truth.len() - dropped.., [last.clone()]);
        assert_eq!(essence(read_whole(&file.bytes())), truth);
        let mut reader = open(&file.bytes()).unwrap();
        while let Some(frame) = reader.next_frame().unwrap() {
            assert_eq!(frame.follows_gap(), frame.tick() == last.0);
        }
    }
}

#[test]
fn ticks_reach_the_file_while_the_server_stands_still() {
    let (file, mut server) = (Memory::default(), Server::new(1));
    let mut recorder = Recorder::builder().write_to(file.clone()).unwrap();
    (0..3).for_each(|tick| drop(server.record(&mut recorder, tick)));
    wait_until(|| open(&file.bytes()).is_ok_and(|reader| reader.ticks() == Some(0..=2)));
    wait_until(|| recorder.file_bytes() == file.bytes().len() as u64);
}

#[test]
fn misuse_is_refused_and_a_skipped_update_is_a_gap() {
    let (file, mut server) = (Memory::default(), Server::new(2));
    let mut recorder = options(false, 100).write_to(file.clone()).unwrap();
    assert!(matches!(recorder.record(0, &server.interest), Err(RecordError::NotUpdated)));
    let first = server.record(&mut recorder, 5);
    assert!(matches!(recorder.record(6, &server.interest), Err(RecordError::NotUpdated)));
    server.tick();
    assert!(matches!(
        recorder.record(5, &server.interest),
        Err(RecordError::TickOrder { tick: 5, last: 5 })
    ));
    server.interest.edit(Edit::Cell { at: Pos::new(0, 0, 1), cell: Cell::WALL }).unwrap();
    assert!(matches!(recorder.record(6, &server.interest), Err(RecordError::NotUpdated)));
    let second = server.record(&mut recorder, 7);
    recorder.finish().unwrap();
    assert_eq!(essence(read_whole(&file.bytes())), [first, second]);
    assert!(Recorder::builder().tick_rate(f64::NAN).write_to(io::sink()).is_err());
    assert!(Recorder::builder().keyframe_every(0).write_to(io::sink()).is_err());
}

#[test]
fn a_write_that_fails_is_reported_from_then_on() {
    let mut server = Server::new(2);
    let mut recorder = Recorder::builder().write_to(io::Cursor::new([0; 64])).unwrap();
    let mut ticks = 0..;
    wait_until(|| {
        server.tick();
        recorder.record(ticks.next().unwrap(), &server.interest).is_err()
    });
    assert!(matches!(recorder.finish(), Err(RecordError::Write { .. })));
}
