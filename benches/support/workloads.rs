//! The seven workloads, and what stands in for them where their files are absent.

use std::path::Path;

use layersim::scenario::Scenario;

use super::scramble;

pub const WORKLOADS: [&str; 7] = ["city", "sparse", "dungeon", "clutter", "crowd", "mall", "siege"];

pub fn scenario(name: &str) -> Scenario {
    let file = format!("../shared/workloads/{name}.toml");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file);
    if path.is_file() {
        return Scenario::load(path).unwrap();
    }
    println!("{file} is absent, so a generated map stands in");
    let city = "generate = { kind = 'city', size = 1024, seed = 1 }".to_owned();
    let tower =
        |size, floors| format!("generate = {{ kind = 'tower', size = {size}, floors = {floors} }}");
    let (map, groups): (String, &[&str]) = match name {
        "city" => (city, &["count = 100000, range = 16"]),
        "sparse" => (city, &["count = 10000, range = 31"]),
        "dungeon" => (tower(240, 1), &["count = 10000, range = 16"]),
        "clutter" => (clutter(), &["count = 20000, range = 16"]),
        "crowd" => (city, &["count = 3000, range = 31, area = [481, 481, 63, 63]"]),
        "mall" => {
            (tower(200, 6) + "\n[sight]\ncross_layer = 'roofed'", &["count = 20000, range = 16"])
        }
        _ => (
            city,
            &[
                "count = 1000, range = 32, layer = 2",
                "count = 2000, range = 32, layer = 1, area = [390, 390, 256, 256]",
                "count = 30000, range = 0, layer = 1, speed = 0.5",
            ],
        ),
    };
    wanderers(&map, groups)
}

/// `map` is the body of a `[map]` table, and each of `groups` has the keys of a spawn.
pub fn wanderers(map: &str, groups: &[&str]) -> Scenario {
    let spawns: Vec<String> =
        groups.iter().map(|keys| format!("{{ behavior = 'wander', {keys} }}")).collect();
    let text = format!("seed = 1\nticks = 200\nspawn = [{}]\n[map]\n{map}", spawns.join(", "));
    Scenario::parse(&text, "stand-in.toml").unwrap()
}

/// A quarter of the cells are walls.
pub fn clutter() -> String {
    let cell = |x: u64, y: u64| if scramble(y << 16 | x).is_multiple_of(4) { '#' } else { '.' };
    let rows: Vec<String> = (0..512).map(|y| (0..512).map(|x| cell(x, y)).collect()).collect();
    format!("layers = [{{ rows = '''\n{}\n''' }}]", rows.join("\n"))
}
