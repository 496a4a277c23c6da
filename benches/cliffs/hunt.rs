//! Random mixes of map, rule, range, density, movement, doors and policies, worst first.

use layersim::{Channel, CrossLayer, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::heights::{level_map, on_hills};
use crate::rival::fastest_peer;
use crate::support::{Player, Reading, Take, clutter, scramble, wanderers};

const TICKS: usize = 10;
/// Crowds are thinned to about this many pairs within range, so that no mix takes long.
const MOST_NEAR_PAIRS: u64 = 2_000_000;

type Policy = fn(u32, Settings) -> Settings;

const POLICIES: [(&str, Policy); 14] = [
    ("keep_range", |_, it| it.with_keep_range(it.range().saturating_add(it.range() / 4))),
    ("linger", |_, it| it.with_linger(5)),
    ("small teams", |number, it| it.with_team(Some(number / 5))),
    ("large teams", |number, it| it.with_team(Some(number / 200))),
    ("hidden", |number, it| it.with_hidden(number % 5 == 0)),
    ("always_visible", |number, it| it.with_always_visible(number < 10)),
    ("xray", |_, it| it.with_xray(true)),
    ("cap", |_, it| it.with_cap(Some(30))),
    ("lookahead", |_, it| it.with_lookahead(1)),
    ("prominence", |number, it| it.with_prominence([50, 100, 100, 125][number as usize % 4])),
    ("size", |number, it| it.with_size(u8::from(number % 4 == 0))),
    ("phases", |number, it| it.with_phases(1 << (number % 3))),
    ("priority", |number, it| it.with_cap(Some(30)).with_priority(1 + (number % 20) as u8)),
    ("party", |number, it| it.with_party(Some(number / 5))),
];

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.random_range(0..items.len() as u32) as usize]
    }
}

struct Outcome {
    mix: String,
    /// For each entity and each pair within range.
    nanoseconds: f64,
    milliseconds: f64,
    /// Over a peer that gives direct sight alone, and so has less to do than the engine.
    lead: f64,
}

pub fn run() {
    let seeds = std::env::var("HUNT").unwrap_or_else(|_| "0..40".into());
    let ends = seeds.split_once("..").and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()));
    let (from, to): (u64, u64) = ends.expect("HUNT is two seeds, such as 40..80");
    let mut outcomes = Vec::from_iter((from..to).map(play));
    outcomes.sort_by(|one, other| other.nanoseconds.total_cmp(&one.nanoseconds));
    println!(
        "  ns for each entity and nearby pair; ms a tick; lead over a peer with no policies; the mix"
    );
    for Outcome { mix, nanoseconds, milliseconds, lead } in &outcomes {
        println!("  {nanoseconds:>7.1} {milliseconds:>8.2} {lead:>6.1}x  {mix}");
    }
    let behind = outcomes.iter().filter(|it| it.lead < 1.0).count();
    println!("  {behind} of {} are behind the peer", outcomes.len());
}

fn play(seed: u64) -> Outcome {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let (kind, cells) = dice.pick(&[
        ("open", 384 * 384),
        ("city", 300_000),
        ("clutter", 200_000),
        ("tower", 30_000),
        ("hills", 384 * 384),
        ("level", 30_000),
    ]);
    let range: u8 = dice.pick(&[8, 16, 16, 32, 48, 64, 65, 100, 160, 255]);
    let crowd = (MOST_NEAR_PAIRS * cells / (3 * u64::from(range).pow(2)).min(cells)).isqrt();
    let count = (cells / dice.pick(&[10, 50, 250])).min(crowd).min(20_000);
    let (speed, doors) = (dice.pick(&[0.1, 1.0, 1.0]), dice.pick(&[0, 0, 20]));
    let map = match kind {
        "city" => "generate = { kind = 'city', size = 640, seed = 1 }".into(),
        "clutter" => clutter(),
        "tower" => "generate = { kind = 'tower', size = 100, floors = 4 }".into(),
        "level" => level_map(),
        _ => "size = 384".into(),
    };
    let group = format!("count = {count}, range = {range}, speed = {speed:?}");
    let mut take = Take::record(&wanderers(&map, &[&group]).with_ticks(TICKS as u64));
    match kind {
        "hills" => take = on_hills(take),
        "level" => {}
        _ => {
            let rule = dice.pick(&[CrossLayer::TopDown, CrossLayer::Roofed, CrossLayer::Ray]);
            take.map.set_cross_layer(Channel::SIGHT, rule);
        }
    }
    let near_pairs = {
        let mut player =
            Player::new(&take, Reading::Nothing).with_settings(|_, it| it.with_xray(true));
        player.play_to(0);
        player.interest.totals().pairs
    };
    let (peer_ms, _) = fastest_peer(&take, TICKS);

    let rule = take.map.cross_layer(Channel::SIGHT);
    let mut mix = format!("{seed}: {kind} {rule:?}, {count} at range {range}, speed {speed}");
    let places = take.positions_at(0);
    take = take.with_swinging_doors(&places[..doors]);
    mix += if doors > 0 { ", doors" } else { "" };
    for _ in 0..dice.pick(&[0, 1, 1, 2, 3]) {
        let ((name, policy), one_in) = (dice.pick(&POLICIES), dice.pick(&[1, 1, 10]));
        let has_it = |number: u32| scramble(number.into()).is_multiple_of(one_in);
        take =
            take.with_settings(|number, it| if has_it(number) { policy(number, it) } else { it });
        mix += &format!(", {name}{}", if one_in > 1 { " on some" } else { "" });
    }
    let mut player = Player::new(&take, Reading::Everything);
    player.play_to(TICKS);
    let milliseconds = player.median_ms();
    let nanoseconds = milliseconds * 1e6 / (count + near_pairs) as f64;
    Outcome { mix, nanoseconds, milliseconds, lead: peer_ms / milliseconds }
}
