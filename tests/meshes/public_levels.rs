//! Real levels from `../shared/data` load, and their sight is near that of a ray tracer.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use layersim::{Interest, Settings};

use crate::common::{Point, assert_refused, in_repository, load_path, locate, on_threads, warning};

const LEVELS: [(&str, f64); 5] = [
    ("recast/nav_test.obj", 1.0),
    ("cube/turbine.obj", 0.125),
    ("cube/fdm6.obj", 0.125),
    ("cube/dutility.obj", 0.125),
    ("cube/alphacorp.obj", 0.125),
];

fn shared(name: &str) -> PathBuf {
    in_repository("../shared/data/meshes").join(name)
}

#[test]
#[ignore = "needs ../shared"]
fn every_mesh_gives_one_map_on_any_number_of_threads() {
    let others =
        ["recast/undulating.obj", "three/level.glb", "godot/zdm2.glb", "godot/town_model.gltf"];
    for (name, scale) in LEVELS.into_iter().chain(others.map(|name| (name, 1.0))) {
        let settings = if scale == 1.0 { String::new() } else { format!("scale = {scale}") };
        let [one, three] = [1, 3]
            .map(|threads| on_threads(threads, || load_path(&shared(name), &settings).unwrap()));
        assert!(one.map == three.map, "{name}");
        assert_eq!(warning(&one, "mesh-up").or(warning(&one, "mesh-scale")), None, "{name}");
        assert!(!one.notes.concat().contains("seems"), "{name}");
    }
    assert_refused(load_path(&shared("three/tower-big.glb"), ""), "`EXT_meshopt_compression`");
}

#[test]
#[ignore = "needs ../shared"]
fn wrong_settings_for_real_levels_are_noticed() {
    for (name, scale) in LEVELS {
        let said = |settings: &str| match load_path(&shared(name), settings) {
            Ok(loaded) => format!("{:?} {:?}", loaded.warnings, loaded.notes),
            Err(error) => error.to_string(),
        };
        // That one has as much wall as floor, so it looks alike from every side.
        let is_noticed = said(&format!("scale = {scale}\nup = 'z'")).contains("on its side");
        assert!(is_noticed || name == "cube/turbine.obj", "{name}");
        assert!(scale == 1.0 || said("cell = 4").contains("`scale = 0.125`"), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn sight_agrees_with_a_ray_tracer() {
    let mut are_met = true;
    for (name, scale) in LEVELS {
        let map = load_path(&shared(name), &format!("scale = {scale}")).unwrap().map;
        let text = |ending| fs::read_to_string(shared(name).with_extension(ending)).unwrap();
        let points: Vec<(u64, Point)> = (text("points.csv").lines().skip(1))
            .map(|row| Vec::from_iter(row.split(',').map(|it| it.parse::<f64>().unwrap())))
            .map(|row| (row[1] as u64, [row[2], row[3], row[4]]))
            .collect();
        let mut visible = HashSet::new();
        for line in text("visible.txt").lines() {
            let ids = Vec::from_iter(line.split_whitespace().map(|id| id.parse::<u64>().unwrap()));
            visible.extend(ids.iter().skip(1).map(|&other| (ids[0], other)));
        }
        // A point that has no cell sees nothing, and that counts against us.
        let [plain, ahead] = [0, 1].map(|lookahead| {
            let mut interest = Interest::new(map.clone());
            for (id, at) in points.iter().filter_map(|&(id, it)| Some((id, locate(&map, it)?))) {
                interest.insert(id, at, Settings::new(52).with_lookahead(lookahead)).unwrap();
            }
            interest.update().unwrap();
            let pairs =
                |view: layersim::View<'_>| Vec::from_iter(view.entered().map(|it| (view.id(), it)));
            interest.views().flat_map(pairs).collect::<HashSet<_>>()
        });
        let is_near = |a: Point, b: Point| (a[0] - b[0]).hypot(a[2] - b[2]) * scale <= 24.0;
        let pairs = points.iter().flat_map(|a| points.iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|(a, b)| a.0 < b.0 && is_near(a.1, b.1)).map(|(a, b)| (a.0, b.0));
        let pairs: Vec<_> = pairs.collect();
        let (seen, hidden): (Vec<_>, Vec<_>) = pairs.iter().partition(|it| visible.contains(it));
        let percent = |pairs: &[(u64, u64)], test: &dyn Fn(&(u64, u64)) -> bool| {
            100.0 * pairs.iter().filter(|pair| test(pair)).count() as f64 / pairs.len() as f64
        };
        let agree = percent(&pairs, &|pair| plain.contains(pair) == visible.contains(pair));
        let shown = percent(&hidden, &|pair| plain.contains(pair));
        let missed = [&plain, &ahead].map(|set| percent(&seen, &|pair| !set.contains(pair)));
        let lost = points.iter().filter(|it| locate(&map, it.1).is_none()).count();
        println!("{name}: {agree:.1}% agree, {shown:.2}% shown, {missed:.2?}% missed, {lost} lost");
        are_met &= agree >= 94.0 && shown <= 1.0 && missed[1] <= 2.5;
    }
    assert!(are_met);
}
