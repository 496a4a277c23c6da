//! The example server over real loopback sockets: every client can rebuild its set from its
//! messages, is told of nobody else, and cannot hold up the tick.

#[allow(dead_code, reason = "its `main`")]
#[path = "../../examples/server.rs"]
mod server;
#[cfg(feature = "cli")]
mod wire;

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use layersim::{Channel, Pos};
use server::bot::Bot;
use server::game::{BUDGET, Farewell, Game, RANGE};
use server::protocol::Message;

/// The server and its bots in lockstep, so that every tick can be compared.
struct Table {
    game: Game,
    bots: Vec<Bot>,
    tick: u64,
    /// Enters, moves, leaves, goodbyes, and positions on the bridge.
    heard: [usize; 5],
    /// Pairs within range that a wall kept apart.
    hidden: usize,
    /// Where everyone was in the last update, those dropped after it too.
    positions: BTreeMap<u64, Pos>,
}

impl Table {
    fn with_bots(count: usize) -> Self {
        let game = Game::listen(0, BUDGET).unwrap();
        let bots = (0..count).map(|_| Bot::connect(game.port().unwrap()).unwrap()).collect();
        Self { game, bots, tick: 0, heard: [0; 5], hidden: 0, positions: BTreeMap::new() }
    }

    /// A client that does only what the test tells it to.
    fn stranger(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.game.port().unwrap())).unwrap()
    }

    /// Runs a tick, holds each bot to the server's set, and gives whom the server dropped.
    fn play(&mut self) -> Vec<(u64, Farewell)> {
        let dropped = self.game.tick(self.tick).unwrap();
        let interest = self.game.interest();
        self.positions = interest.views().map(|view| (view.id(), view.position())).collect();
        for bot in &mut self.bots {
            let messages = bot.play_tick().unwrap().expect("a bot that reads was dropped");
            assert_eq!(messages.last(), Some(&Message::Tick(self.tick)));
            let sees = interest.view(bot.id).unwrap().sees();
            let set: BTreeMap<u64, Pos> = sees.map(|id| (id, self.positions[&id])).collect();
            assert_eq!(bot.view, set, "client {} on tick {}", bot.id, self.tick);
            for message in messages {
                if let Message::Enter(id, at) | Message::Move(id, at) = message {
                    assert_eq!(set.get(&id), Some(&at), "client {} was sent `{message}`", bot.id);
                    self.heard[4] += usize::from(at.layer == 2);
                }
                match message {
                    Message::Enter(..) => self.heard[0] += 1,
                    Message::Move(..) => self.heard[1] += 1,
                    Message::Leave(id) | Message::Gone(id) => {
                        let gone = !self.positions.contains_key(&id);
                        assert_eq!(message == Message::Gone(id), gone, "`{message}`");
                        self.heard[2 + usize::from(gone)] += 1;
                    }
                    Message::Welcome(_) | Message::Tick(_) => {}
                }
            }
        }
        self.tick += 1;
        dropped
    }

    /// Holds each bot's view to the rule itself, line by line.
    fn check_lines(&mut self) {
        let map = self.game.interest().map();
        for bot in &self.bots {
            let here = self.positions[&bot.id];
            for (id, &there) in self.positions.iter().filter(|&(&id, _)| id != bot.id) {
                let near = here.distance_squared(there) <= u64::from(RANGE).pow(2);
                let clear = near && map.line(here, there, Channel::SIGHT).unwrap().is_clear();
                assert_eq!(bot.view.contains_key(id), clear, "client {} and {id}", bot.id);
                self.hidden += usize::from(near && !clear);
            }
        }
    }

    /// Plays on until the server drops someone.
    fn next_drop(&mut self, most_ticks: u64) -> Vec<(u64, Farewell)> {
        let mut drops = (0..most_ticks).map(|_| self.play());
        drops.find(|dropped| !dropped.is_empty()).expect("nobody was dropped")
    }
}

/// A tick that waits for a socket would wait for ever here; this makes that a failure.
fn without_stalling(test: fn()) {
    let (done, wait) = mpsc::channel::<()>();
    let worker = thread::spawn(move || {
        let _done = done;
        test();
    });
    let outcome = wait.recv_timeout(Duration::from_secs(600));
    assert_eq!(outcome, Err(RecvTimeoutError::Disconnected), "the tick stalled");
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

#[test]
fn fifty_clients_rebuild_their_sets_from_messages_alone() {
    without_stalling(|| {
        let (mut table, mut dropped) = (Table::with_bots(50), Vec::new());
        for tick in 0..200 {
            if tick % 40 == 20 {
                table.bots[tick / 5] = Bot::connect(table.game.port().unwrap()).unwrap();
            }
            dropped.extend(table.play());
            table.check_lines();
        }
        assert_eq!(dropped, [5, 13, 21, 29, 37].map(|id| (id, Farewell::HungUp)));
        assert_eq!(table.game.interest().len(), 50);
        let Table { heard, hidden, .. } = table;
        assert!(heard.iter().all(|&count| count >= 20) && hidden > 1000, "{heard:?}, {hidden}");
    });
}

#[test]
fn a_tight_budget_is_kept_and_every_view_catches_up() {
    const TIGHT: u32 = 100;
    without_stalling(|| {
        let mut game = Game::listen(0, TIGHT).unwrap();
        let port = game.port().unwrap();
        let mut bots: Vec<Bot> = (0..30).map(|_| Bot::connect(port).unwrap()).collect();
        let mut behind = Vec::new();
        for tick in 0..160 {
            match tick {
                20 | 40 => bots[tick as usize / 10] = Bot::connect(port).unwrap(),
                100 => bots.iter_mut().for_each(|bot| bot.effort = 0.0),
                _ => {}
            }
            game.tick(tick).unwrap();
            let interest = game.interest();
            let is_behind = bots.iter_mut().map(|bot| {
                let mut messages = bot.play_tick().unwrap().unwrap();
                messages.retain(|it| !matches!(it, Message::Welcome(_)));
                let bytes: usize = messages.iter().map(|it| format!("{it}\n").len()).sum();
                assert!(bytes <= TIGHT as usize, "{messages:?}");
                let sees = interest.view(bot.id).unwrap().sees();
                let set: BTreeMap<u64, Pos> =
                    sees.map(|id| (id, interest.view(id).unwrap().position())).collect();
                for message in messages {
                    if let Message::Enter(id, at) | Message::Move(id, at) = message {
                        assert_eq!(set.get(&id), Some(&at), "client {}: `{message}`", bot.id);
                    }
                }
                usize::from(bot.view != set)
            });
            behind.push(is_behind.sum::<usize>());
        }
        assert!(behind[..100].iter().sum::<usize>() > 1000 && behind[159] == 0, "{behind:?}");
    });
}

#[test]
fn a_client_that_stops_reading_is_dropped_while_the_others_get_every_tick() {
    without_stalling(|| {
        let mut table = Table::with_bots(50);
        table.play();
        let mut sleeper = table.stranger();
        // A small window, so that the buffers on the way are soon full.
        socket2::SockRef::from(&sleeper).set_recv_buffer_size(4096).unwrap();
        assert_eq!(table.next_drop(20_000), [(51, Farewell::StoppedReading)]);
        table.play();
        assert!(table.heard[3] > 0 && table.bots.iter().all(|bot| !bot.view.contains_key(&51)));
        let mut first = [0; 11];
        sleeper.read_exact(&mut first).unwrap();
        assert_eq!(&first, b"welcome 51\n");
    });
}

#[test]
fn a_bad_command_costs_only_its_sender_the_connection() {
    without_stalling(|| {
        let mut table = Table::with_bots(3);
        let endless = [b'1'; 3000];
        let commands = [&b"steer NaN 0\n"[..], b"steer 9 0\n", b"fly\n", b"\xff\xfe\n", &endless];
        for (id, command) in (4..).zip(commands) {
            let mut stranger = table.stranger();
            stranger.write_all(command).unwrap();
            assert_eq!(table.next_drop(1000), [(id, Farewell::BadCommand)]);
        }
    });
}

#[test]
fn a_command_may_arrive_in_pieces_and_the_edge_of_the_map_holds() {
    without_stalling(|| {
        let mut table = Table::with_bots(0);
        let mut runner = table.stranger();
        runner.set_nodelay(true).unwrap();
        for piece in ["ste", "er 0 -", "1\r\n"] {
            runner.write_all(piece.as_bytes()).unwrap();
            (0..50).for_each(|_| assert_eq!(table.play(), []));
        }
        assert_eq!(table.positions[&1], Pos::new(13, 0, 1));
    });
}

#[test]
fn the_program_runs_with_its_bots_and_names_a_bad_flag() {
    let run = |args: &str| server::run(args.split(' ').map(String::from));
    run("--bots 5 --ticks 10").unwrap();
    assert!(run("--ticks many").unwrap_err().to_string().starts_with("--ticks many: "));
    assert!(run("--budget 9").unwrap_err().to_string().contains("less than one enter"));
    assert!(run("--bot 5").unwrap_err().to_string().starts_with("unknown flag --bot"));
    assert!(run("--ticks").unwrap_err().to_string().starts_with("--ticks needs a value"));
}

#[cfg(feature = "record")]
#[test]
fn a_recording_of_the_live_game_holds_what_the_clients_saw() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("live.lsr");
    let mut table = Table::with_bots(10);
    table.game.record_to(file.to_str().unwrap()).unwrap();
    table.tick = 7000;
    let mut seen = Vec::new();
    for tick in 7000..7060 {
        table.play();
        let views = table.bots.iter().map(|bot| (bot.id, bot.view.keys().copied().collect()));
        seen.push((tick, views.collect::<Vec<(u64, Vec<u64>)>>()));
    }
    table.game.finish().unwrap();

    let (mut reader, mut recorded) = (layersim::record::Reader::open(&file).unwrap(), Vec::new());
    while let Some(frame) = reader.next_frame().unwrap() {
        let views = frame.entities().into_iter().map(|entity| (entity.id(), entity.sees()));
        recorded.push((frame.tick(), views.collect::<Vec<_>>()));
    }
    assert_eq!(recorded, seen);
}
