//! Every parser under libFuzzer, in one binary. `FUZZ_TARGET` picks one, and `fuzz/run` drives it.
//!
//! It runs in a copy of `fuzz/files`, so that an input finds the files that it names.

#![no_main]

mod numbers;
mod sealed;

use std::io::Cursor;
use std::sync::LazyLock;
use std::{env, fs};

use layersim::record::Reader;
use layersim::scenario::Scenario;
use layersim::{import, replay, saved};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// A target, the file that its input is written to, and the map that is then loaded.
const MAPS: &[(&str, &str, &str)] = &[
    ("tmx", "input.tmx", "input.tmx"),
    ("tmj", "input.tmj", "input.tmj"),
    ("tileset", "tiles.tsx", "map.tmx"),
    ("project", "game.tiled-project", "map.tmj"),
    ("world", "input.world", "input.world"),
    ("csv", "input.csv", "input.csv"),
    ("rows", "input.txt", "input.txt"),
    ("movingai", "input.map", "input.map"),
    ("ldtk", "input.ldtk", "input.ldtk"),
    ("pgm", "input.pgm", "input.pgm"),
    ("obj", "input.obj", "input.obj"),
    ("gltf", "input.gltf", "input.gltf"),
    ("glb", "input.glb", "input.glb"),
];
const LOG_PLAYER: &str =
    "ticks = 5\nmap.size = 32\ntrack = [{ file = 'input.csv', origin = [-12, -5] }]";
/// A compact recording is simulated as it is read, and may rightly be long.
const MAX_FRAMES: usize = 16;

static TARGET: LazyLock<String> =
    LazyLock::new(|| env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target"));

fuzz_target!(|input: &[u8]| {
    // Showing an error is part of the test, as it quotes the input.
    let _shown = read(input).map_err(|error| error.to_string());
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, limit: usize, seed: u32| {
    // Now and then the checksums are left broken.
    let mutated = match TARGET.as_str() {
        "recording" if seed % 8 != 0 => sealed::mutate_recording(&bytes[..size], seed / 8),
        "saved" if seed % 8 != 0 => sealed::mutate_saved_map(&bytes[..size]),
        "recording" | "saved" | "glb" => None,
        _ if seed % 2 == 0 => numbers::replace_one(&bytes[..size], seed / 2),
        _ => None,
    };
    match mutated.filter(|file| file.len() <= limit) {
        Some(file) => {
            bytes[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(bytes, size, limit),
    }
});

fn read(input: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
    match TARGET.as_str() {
        "scenario" => drop(Scenario::parse(str::from_utf8(input)?, "input.toml")?),
        "log" => {
            fs::write("input.csv", input).expect("the folder can be written");
            Scenario::parse(LOG_PLAYER, "input.toml")?;
        }
        "saved" => {
            let map = saved::read(input)?;
            assert!(saved::read(&saved::write(&map)).expect("our own file opens") == map);
        }
        "recording" => {
            let mut reader = Reader::new(Cursor::new(input.to_vec()))?;
            for _ in 0..MAX_FRAMES {
                let Some(frame) = reader.next_frame()? else { break };
                frame.entities().iter().for_each(|entity| drop(entity.sees()));
            }
            let Some(ticks) = reader.ticks() else { return Ok(()) };
            let near = (*ticks.end()).min(ticks.start().saturating_add(MAX_FRAMES as u64));
            reader.seek(near)?;
            replay::resume(&mut reader, near, |builder| builder)?;
        }
        name => {
            let (_, written, loaded) = MAPS.iter().find(|row| row.0 == name).expect("a target");
            fs::write(written, input).expect("the folder can be written");
            import::load(loaded)?;
        }
    }
    Ok(())
}
