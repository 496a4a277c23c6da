//! What importing a mesh costs. It fails if a target is missed.
//!
//! The first level is made here. Two real ones follow if `../shared` has them. The peak of memory
//! is the whole process's so far, so the levels go from small to large; reading it needs Linux.

mod support;

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use layersim::import;

const MAX_SECONDS: f64 = 2.0;
const MAX_MEBIBYTES: f64 = 1024.0;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let made = folder.path().join("town.obj");
    fs::write(&made, town()?)?;
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/meshes/godot");
    let levels = [
        ("zdm2.glb, 58,772 triangles", shared.join("zdm2.glb"), true),
        ("500 houses, 60,000 triangles", made, true),
        ("town_model.gltf, 2 km across", shared.join("town_model.gltf"), false),
    ];
    println!("{:<30} {:>14} {:>8} {:>8}", "", "cells", "seconds", "peak MiB");
    let mut are_met = true;
    for (label, path, is_timed) in levels {
        if !path.exists() {
            println!("{label:<30} not measured: {} is missing", path.display());
            continue;
        }
        let start = Instant::now();
        let map = import::load(&path)?.map;
        let seconds = start.elapsed().as_secs_f64();
        let peak = support::peak_memory_mib().ok_or("the peak of memory cannot be read")?;
        let is_met = peak <= MAX_MEBIBYTES && (!is_timed || seconds < MAX_SECONDS);
        let size = format!("{}x{}x{}", map.width(), map.height(), map.top_layer());
        let verdict = if is_met { "" } else { "  MISSED" };
        println!("{label:<30} {size:>14} {seconds:>8.2} {peak:>8.0}{verdict}");
        are_met &= is_met;
    }
    Ok(if are_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Houses of two storeys, ten blocks each, on plots of 12 m that lie at an angle to the grid.
fn town() -> Result<String, std::fmt::Error> {
    let storey = |y: f64| {
        [
            [[2.0, 10.0], [y, y + 2.8], [2.0, 2.3]],
            [[2.0, 2.3], [y, y + 2.8], [2.0, 10.0]],
            [[4.0, 10.0], [y, y + 1.0], [9.7, 10.0]],
            [[2.0, 10.0], [y + 2.8, y + 3.0], [2.0, 10.0]],
        ]
    };
    let plot = [[[0.0, 12.0], [-1.0, 0.0], [0.0, 12.0]], [[5.0, 7.0], [0.0, 0.5], [5.0, 7.0]]];
    let blocks = [&plot[..], &storey(0.0), &storey(3.0)].concat();
    let mut text = String::new();
    for house in 0..500 {
        for [x, y, z] in &blocks {
            for corner in 0..8 {
                let x = x[corner >> 2] + f64::from(house % 25 * 12);
                let z = z[corner & 1] + f64::from(house / 25 * 12);
                let [x, z] = [0.96 * x - 0.28 * z, 0.28 * x + 0.96 * z];
                writeln!(text, "v {x:.4} {} {z:.4}", y[corner >> 1 & 1])?;
            }
            text += "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\n";
            text += "f -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n";
        }
    }
    Ok(text)
}
