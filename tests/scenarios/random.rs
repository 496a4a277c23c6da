//! Seeded scenarios that use every feature, on three random layers across a corner of four chunks.

use std::fmt::Write;

use layersim::Pos;

pub use crate::dice::Dice;

pub const TICKS: u64 = 40;
/// The group "jumper" is teleported on the multiples of this.
pub const JUMP_EVERY: u64 = 7;
/// The steps a tick of the group "runner". No other takes more than one.
pub const RUNNER_STEPS: usize = 3;
const CORNER: u16 = 121;
const SIDE: u16 = 14;

/// The `[map]` table, with its floors and its doors.
fn map(dice: &mut Dice) -> (String, Vec<Pos>, Vec<Pos>) {
    let (mut layers, mut floors, mut doors) = (String::new(), Vec::new(), Vec::new());
    for layer in 1..=3 {
        let symbols = if layer == 1 { "..............#=~*+<" } else { "..........     #*+<>>" };
        let mut rows = String::new();
        for y in CORNER..CORNER + SIDE {
            for x in CORNER..CORNER + SIDE {
                let is_first = (x, y) == (CORNER, CORNER);
                let symbol = if is_first { '+' } else { dice.pick(symbols.as_bytes()).into() };
                floors.extend((symbol == '.').then_some(Pos::new(x, y, layer)));
                doors.extend((symbol == '+').then_some(Pos::new(x, y, layer)));
                rows.push(symbol);
            }
            rows.push_str("\\n");
        }
        write!(layers, "{{ at = [{CORNER}, {CORNER}], rows = \"{rows}\" }},").unwrap();
    }
    let [mut ramps, mut portals, mut links] = <[String; 3]>::default();
    let mut unused = floors.clone();
    for round in 0..40 {
        let (from, far) = (dice.pick(&unused), dice.pick(&floors));
        let (beside, one_way) = (Pos::new(from.x + 1, from.y, far.layer), dice.below(3) == 0);
        let passage = |to: Pos| format!("{{ from = {from}, to = {to}, one_way = {one_way} }},");
        match round % 8 {
            0 if far != from => portals += &passage(far),
            1 => write!(links, "{{ at = {from}, south = 0 }},").unwrap(),
            _ if far.layer != from.layer && unused.contains(&beside) => ramps += &passage(beside),
            _ => {}
        }
        unused.retain(|&at| at != from && at != beside);
    }
    let diagonal = dice.below(2) == 0;
    let table = format!(
        "[map]\ndiagonal = {diagonal}\nlayers = [{layers}]\nramps = [{ramps}]\n\
         portals = [{portals}]\nlinks = [{links}]\n"
    );
    (table, floors, doors)
}

/// Cells are exclusive for odd seeds. `wander` is how to write that behavior.
pub fn scenario_with(seed: u64, wander: &str) -> String {
    let mut dice = Dice::new(seed);
    let (map, floors, doors) = map(&mut dice);
    let [a, b, c, d, e, f] = [(); 6].map(|()| dice.pick(&floors));
    let [door, gate] = [(); 2].map(|()| dice.pick(&doors));
    let (exclusive, rule) = (seed % 2 == 1, dice.pick(&["top-down", "roofed", "isolated"]));
    format!(
        r#"
seed = {seed}
ticks = {TICKS}
exclusive = {exclusive}
sight.cross_layer = "{rule}"
spawn = [
  {{ name = "drifter", count = 8, range = 4, speed = 0.7, behavior = {wander} }},
  {{ name = "jumper", count = 2, range = 3, keep_range = 6, behavior = {wander} }},
  {{ name = "runner", count = 2, range = 5, speed = {RUNNER_STEPS}, behavior = {wander} }},
  {{ name = "runner", range = 2, speed = 2.5, behavior = "waypoints" }},
  {{ name = "walker", count = 2, range = 0, behavior = {{ repeat = {{ walk = "NEUES.WDSW" }} }} }},
  {{ name = "guard", count = 3, range = 5, team = "law", linger = 3, behavior = {{ follow = "drifter", otherwise = {{ patrol = [{a}, {b}], pause = [0, 2] }} }} }},
  {{ name = "mouse", count = 3, range = 0, sense_range = 5, behavior = {{ flee = "guard", otherwise = "wander" }} }},
  {{ name = "visitor", rate = [0.2, 0.8], lifetime = [5, 25], range = 4, cap = 3, behavior = [{{ goto = {c} }}, {{ broadcast = {{ message = "here" }} }}, "despawn"] }},
  {{ name = "shopper", count = 8, range = 3, speed = 0.9, behavior = {{ hotspots = [{{ at = {c} }}, {{ at = {d}, weight = 3 }}, {{ at = {e} }}] }} }},
  {{ name = "archer", count = 2, range = 9, behavior = {{ repeat = [{{ shoot = {{ target = "visitor", speed = 1, despawn = true }}, for = 4 }}, {{ wait = [1, 3] }}, {{ do = "wander", for = 2 }}] }} }},
]
event = [
  {{ tick = 0, every = {JUMP_EVERY}, teleport = {{ who = "jumper", layer = 1 }} }},
  {{ tick = 2, every = 6, close = {door} }},
  {{ tick = 5, every = 6, open = {door} }},
  {{ tick = 9, close = {gate} }},
  {{ tick = 3, every = 5, broadcast = {{ who = "guard", message = "halt", radius = 6 }} }},
  {{ tick = 4, every = 9, terrain = {{ at = {f}, spread = 1, cell = "*" }} }},
  {{ tick = 12, portal = {{ from = {a}, to = [{CORNER}, {CORNER}, 3] }} }},
  {{ tick = 15, link = {{ at = {b}, north = 0, west = 0 }} }},
  {{ tick = 17, terrain = {{ area = [126, 126, 4, 4], layer = 2, cell = "void" }} }},
  {{ tick = 20, set = {{ who = "drifter", hidden = true, behavior = {{ goto = {e}, within = 1 }} }} }},
  {{ tick = 26, set = {{ who = "drifter", hidden = false, speed = 1, behavior = {wander} }} }},
  {{ tick = 33, despawn = "walker" }},
]
expect = [
  {{ tick = 0, until = {TICKS}, deliveries = {{ from = "guard", max = 0 }} }},
  {{ tick = 5, until = 30, once = true, sees = ["guard", "jumper"] }},
]
{map}"#
    )
}

pub fn scenario(seed: u64) -> String {
    scenario_with(seed, "'wander'")
}
