//! The workloads with heights.

use std::path::{Path, PathBuf};

use layersim::{Channel, CrossLayer, Edit, Heights, Pos};

use crate::support::Take;
use crate::triangles::Triangles;

pub const WORKLOADS: [&str; 3] = ["level", "hills", "mall_ray"];

/// With its triangles, if it has any.
pub fn take(name: &str) -> (Take, Option<Triangles>) {
    match name {
        "level" => level(),
        "hills" => hills(),
        _ => (under_ray(Take::of_workload("mall")), None),
    }
}

pub fn under_ray(mut take: Take) -> Take {
    take.map.set_cross_layer(Channel::SIGHT, CrossLayer::Ray);
    take
}

/// The file of an indoor level, and the metres in its unit.
fn level_file() -> (PathBuf, f32) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut file, mut scale) = (root.join("../shared/data/meshes/cube/alphacorp.obj"), 0.125);
    if !file.is_file() {
        println!("{} is absent, so the castle stands in", file.display());
        (file, scale) = (root.join("scenarios/maps/castle.obj"), 1.0);
    }
    (file, scale)
}

/// The body of a `[map]` table for that level.
pub fn level_map() -> String {
    let (file, scale) = level_file();
    format!("file = '{}'\nmesh.scale = {scale:?}", file.display())
}

fn level() -> (Take, Option<Triangles>) {
    let (file, scale) = level_file();
    let take = Take::of_wanderers(&level_map(), "count = 5000, range = 32");
    let triangles = Triangles::of_obj(&take.map, &std::fs::read_to_string(file).unwrap(), scale);
    (take, Some(triangles))
}

fn hills() -> (Take, Option<Triangles>) {
    let take = on_hills(Take::of_wanderers("size = 384", "count = 10000, range = 32"));
    let triangles = Triangles::of_ground(&take.map);
    (take, Some(triangles))
}

/// Gives open ground hills, ridges and bumps, in decimetres on cells of a metre.
pub fn on_hills(take: Take) -> Take {
    let (width, height, mut take) = (take.map.width(), take.map.height(), under_ray(take));
    for at in (0..height).flat_map(|y| (0..width).map(move |x| Pos::new(x, y, 1))) {
        let (x, y) = (f64::from(at.x), f64::from(at.y));
        let floor = 200.0
            + 60.0 * (x / 37.0).sin() * (y / 29.0).cos()
            + 25.0 * (x / 11.0 + y / 17.0).sin()
            + 6.0 * (x / 3.1).cos() * (y / 4.3).sin();
        take.map
            .edit(Edit::Heights { at, heights: Heights::default().with_floor(floor as u16) })
            .unwrap();
    }
    take
}
