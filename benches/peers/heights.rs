//! The workloads with heights.

use std::path::Path;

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

fn level() -> (Take, Option<Triangles>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut file, mut scale) = (root.join("../shared/data/meshes/cube/alphacorp.obj"), 0.125);
    if !file.is_file() {
        println!("{} is absent, so the castle stands in", file.display());
        (file, scale) = (root.join("scenarios/maps/castle.obj"), 1.0);
    }
    let map = format!("file = '{}'\nmesh.scale = {scale:?}", file.display());
    let take = Take::of_wanderers(&map, "count = 5000, range = 32");
    let triangles = Triangles::of_obj(&take.map, &std::fs::read_to_string(file).unwrap(), scale);
    (take, Some(triangles))
}

/// Hills, ridges and bumps, in decimetres on cells of a metre.
fn hills() -> (Take, Option<Triangles>) {
    const SIDE: u16 = 384;
    let mut take =
        under_ray(Take::of_wanderers(&format!("size = {SIDE}"), "count = 10000, range = 32"));
    for at in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| Pos::new(x, y, 1))) {
        let (x, y) = (f64::from(at.x), f64::from(at.y));
        let floor = 200.0
            + 60.0 * (x / 37.0).sin() * (y / 29.0).cos()
            + 25.0 * (x / 11.0 + y / 17.0).sin()
            + 6.0 * (x / 3.1).cos() * (y / 4.3).sin();
        take.map
            .edit(Edit::Heights { at, heights: Heights::default().with_floor(floor as u16) })
            .unwrap();
    }
    let triangles = Triangles::of_ground(&take.map);
    (take, Some(triangles))
}
