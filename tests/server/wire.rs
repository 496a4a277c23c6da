//! The traffic model against the bytes that bots take from their sockets.

use std::process::Command;

use serde_json::Value;

use crate::server::bot::Bot;
use crate::server::game::{Game, bench_flags};

/// Plays a recorded game in which bots come and go, and gives the bytes that they received.
fn play(file: &str, budget: u32) -> u64 {
    let mut game = Game::listen(0, budget).unwrap();
    game.record_to(file).unwrap();
    let (port, mut received) = (game.port().unwrap(), 0);
    let mut bots: Vec<Bot> = (0..30).map(|_| Bot::connect(port).unwrap()).collect();
    for tick in 0..150 {
        if tick % 30 == 20 {
            received +=
                std::mem::replace(&mut bots[tick / 10], Bot::connect(port).unwrap()).received;
        }
        game.tick(tick as u64).unwrap();
        bots.iter_mut().for_each(|bot| drop(bot.play_tick().unwrap().unwrap()));
    }
    game.finish().unwrap();
    received + bots.iter().map(|bot| bot.received).sum::<u64>()
}

fn modelled(file: &str, flags: &str) -> f64 {
    let mut bench = Command::new(env!("CARGO_BIN_EXE_layersim"));
    let output = bench.args(["bench", file, "--json"]).args(flags.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["traffic"]["total"]["bytes"].as_f64().unwrap()
}

#[test]
fn bench_on_the_recording_is_within_2_percent_of_the_wire() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("live.lsr");
    let file = file.to_str().unwrap();
    for (budget, told) in [(u32::MAX, None), (120, Some(120))] {
        let received = play(file, budget) as f64;
        let ratio = modelled(file, &bench_flags(told)) / received;
        println!("budget {told:?}: {received} bytes received, and the model has {ratio} of that");
        assert!((0.98..=1.02).contains(&ratio), "budget {told:?}: {ratio}");
        // The budget must bind, or the second case would be the first.
        assert!(told.is_none() || modelled(file, &bench_flags(None)) > 1.2 * received);
    }
}
