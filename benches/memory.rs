//! What maps, long ranges and refused files cost in memory. It fails if a target is missed.
//!
//! Each case runs in a process of its own and reports that process's peak resident memory, so it
//! needs Linux. Arguments choose among `bridges`, `range`, `instances` and `refusals`; the
//! default is all.

mod support;

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use layersim::{Direction, Interest, Pos, Settings, SharedMap, import};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MIB: f64 = (1 << 20) as f64;
const SIDE: u16 = 4096;
const GROUPS: [&str; 4] = ["bridges", "range", "instances", "refusals"];

struct Cost {
    mebibytes: f64,
    seconds: f64,
}

fn main() -> Result<ExitCode> {
    if let [_, flag, case, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--case"
    {
        run_case(case, Path::new(path))?;
        return Ok(ExitCode::SUCCESS);
    }
    let chosen: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(word) = chosen.iter().find(|word| !GROUPS.contains(&word.as_str())) {
        return Err(format!("`{word}` is not one of {}", GROUPS.join(", ")).into());
    }
    let [with_bridges, with_range, with_instances, with_refusals] =
        GROUPS.map(|group| chosen.is_empty() || chosen.iter().any(|word| word == group));
    let folder = tempfile::tempdir()?;
    let measure = |case: &str, name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes)?;
        measure(case, &path)
    };
    println!("{:<52} {:>8} {:>8} {:>8}", "", "MiB", "target", "seconds");
    let mut is_met = true;
    let mut report = |label: &str, cost: Cost, target: Option<f64>| {
        let verdict =
            if target.is_none_or(|target| cost.mebibytes <= target) { "" } else { "  MISSED" };
        is_met &= verdict.is_empty();
        let target = target.map_or(String::new(), |target| target.to_string());
        println!("{label:<52} {:>8.1} {target:>8} {:>8.3}{verdict}", cost.mebibytes, cost.seconds);
    };

    let ground = format!("[map]\nsize = {SIDE}\n");
    if with_bridges {
        let bare = measure("load", "bare.toml", ground.as_bytes())?.mebibytes;
        let added = |corner| -> Result<Cost> {
            let cost =
                measure("load", "bridges.toml", (ground.clone() + &bridges(corner)).as_bytes())?;
            Ok(Cost { mebibytes: cost.mebibytes - bare, ..cost })
        };
        report("added by 100 bridges, each within a chunk", added([60, 60])?, Some(16.0));
        report("added by 100 bridges, each across a chunk border", added([124, 60])?, Some(16.0));
        report("added by 100 bridges, each over a corner of four", added([124, 127])?, None);
    }
    if with_range {
        let city = |side| format!("map.generate = {{ kind = 'city', size = {side} }}");
        for (label, text) in
            [("open ground", ground), ("city 1024", city(1024)), ("city 4096", city(SIDE))]
        {
            let cost = measure("watch", "watched.toml", text.as_bytes())?;
            report(&format!("2,000 walkers at range 255, {label}"), cost, Some(256.0));
        }
    }
    if with_instances {
        let dungeon =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/movingai/den520d.map");
        let stand_in = || b"map.generate = { kind = 'tower', size = 256, floors = 1 }".to_vec();
        let cost =
            measure("instances", "dungeon", &fs::read(dungeon).unwrap_or_else(|_| stand_in()))?;
        report("200 instances of a dungeon, with 20 walkers each", cost, Some(64.0));
    }
    if with_refusals {
        for (label, name, bytes) in hostile_files()? {
            report(&format!("refusing {label}"), measure("refuse", name, &bytes)?, Some(64.0));
        }
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn measure(case: &str, path: &Path) -> Result<Cost> {
    let output = Command::new(env::current_exe()?).args(["--case", case]).arg(path).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let Some((bytes, seconds)) = printed.trim().split_once(' ') else {
        return Err(format!("{path:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    };
    Ok(Cost { mebibytes: bytes.parse::<f64>()? / MIB, seconds: seconds.parse()? })
}

fn run_case(case: &str, path: &Path) -> Result<()> {
    let start = Instant::now();
    match (case, import::load(path)) {
        ("refuse", Ok(_)) => return Err("the file was accepted".into()),
        ("refuse", Err(_)) => {}
        ("watch", loaded) => watch(&mut Interest::new(loaded?.map), 1, (2000, 255), 100),
        ("instances", loaded) => {
            let shared = SharedMap::new(loaded?.map);
            let mut instances = Vec::from_iter((0..200).map(|_| shared.instance()));
            instances
                .par_iter_mut()
                .zip(0..200u32)
                .for_each(|(it, seed)| watch(it, seed.into(), (20, 16), 2000));
        }
        (_, loaded) => drop(loaded?),
    }
    let seconds = start.elapsed().as_secs_f64();
    let peak_mib = support::peak_memory_mib().ok_or("no peak is reported")?;
    println!("{} {seconds}", (peak_mib * 1024.0 * 1024.0) as u64);
    Ok(())
}

/// 100 decks of 8x3 cells with a ramp at each end, no two in one chunk. Each starts at `corner`
/// within its chunk.
fn bridges(corner: [u16; 2]) -> String {
    let bridge = |number: u16| {
        let (x, y) = (number % 10 * 384 + corner[0], number / 10 * 384 + corner[1]);
        let ramp =
            |foot, deck| format!("[[map.ramps]]\nfrom = [{foot}, {y}]\nto = [{deck}, {y}, 2]\n");
        let rows = "........\n".repeat(3);
        let deck = format!("[[map.layers]]\nlayer = 2\nat = [{x}, {y}]\nrows = '''\n{rows}'''\n");
        deck + &ramp(x - 1, x) + &ramp(x + 8, x + 7)
    };
    (0..100).map(bridge).collect()
}

/// Has some entities with a range wander.
fn watch(interest: &mut Interest, seed: u64, (count, range): (u64, u8), ticks: u32) {
    let (mut dice, map) = (Xoshiro256PlusPlus::seed_from_u64(seed), interest.map());
    let mut below = move |bound: u16| (dice.next_u64() % u64::from(bound)) as u16;
    let anywhere = || Pos::new(below(map.width()), below(map.height()), 1 + below(2) as u8);
    let walkable = std::iter::repeat_with(anywhere).filter(|&at| map.cell(at).is_walkable());
    let mut walkers: Vec<(u64, Pos)> = (1..=count).zip(walkable).collect();
    for &(id, at) in &walkers {
        interest.insert(id, at, Settings::new(range)).unwrap();
    }
    let mut pairs = 0;
    for _ in 0..ticks {
        for (id, at) in &mut walkers {
            *at = interest.map().step(*at, Direction::ALL[usize::from(below(4))]).unwrap_or(*at);
            interest.move_to(*id, *at).unwrap();
        }
        interest.update().unwrap();
        pairs += interest.totals().pairs;
    }
    assert!(pairs > 0, "nobody saw anybody");
}

/// Each as a label, a file name and its bytes.
fn hostile_files() -> Result<[(&'static str, &'static str, Vec<u8>); 6]> {
    let tmx = |side: u32, body: &str| {
        format!("<map width='{side}' height='{side}' tilewidth='8' tileheight='8'>{body}</map>")
    };
    // 16 MiB of tiles that alternate between wall and floor, in each of `frames`.
    let packed = |frames: usize| -> Result<String> {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
        encoder.write_all(&[1, 0, 0, 0, 0, 0, 0, 0].repeat(1 << 21))?;
        let data = BASE64_STANDARD.encode(encoder.finish()?.repeat(frames));
        Ok(format!(
            "<layer name='collision'><data encoding='base64' compression='zstd'>{data}</data></layer>"
        ))
    };
    let nested = "<group>".repeat(100_000) + &"</group>".repeat(100_000);
    Ok([
        (
            "a header of 16384x16384 over one row",
            "header.map",
            "type octile\nheight 16384\nwidth 16384\nmap\n.".into(),
        ),
        ("a layer that unpacks to 64 GiB", "endless.tmx", tmx(64, &packed(4096)?).into()),
        ("a layer of 8192x8192 that ends early", "short.tmx", tmx(8192, &packed(15)?).into()),
        ("a picture of 8192x8192 that ends early", "short.png", cut_chessboard(8192)?),
        ("groups nested 100,000 deep", "nested.tmx", tmx(1, &nested).into()),
        ("a map that includes itself", "loop.toml", "map.file = 'loop.toml'".into()),
    ])
}

/// A PNG picture that lacks its last bytes.
fn cut_chessboard(side: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side as u32, side as u32);
    encoder.set_depth(png::BitDepth::One);
    let two_rows = [vec![0xaa; side / 8], vec![0x55; side / 8]].concat();
    encoder.write_header()?.write_image_data(&two_rows.repeat(side / 2))?;
    bytes.truncate(bytes.len() - 100);
    Ok(bytes)
}
