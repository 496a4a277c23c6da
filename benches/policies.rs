//! What each policy costs on `city`.
//!
//! `cargo bench --bench policies [-- WORD...]`. A word is a policy, `unused`, `large_team` or a
//! thread count.

mod support;

use layersim::Settings;

use support::{Choice, Player, Reading, Take, peak_memory_mib, race, report};

type Policy = fn(u32, Settings) -> Settings;

/// Each with the most that it should cost.
const POLICIES: [(&str, Policy, f64); 15] = [
    ("keep_range", |_, it| it.with_keep_range(20), 2.5),
    ("linger", |_, it| it.with_linger(10), 2.5),
    ("team", |number, it| it.with_team(Some(number / 5)), 2.5),
    ("hidden", |_, it| it.with_hidden(true), 2.5),
    // On everyone it would give ten times the pairs that the limit allows.
    ("always_visible", |number, it| it.with_always_visible(number < 100), 2.5),
    ("xray", |_, it| it.with_xray(true), 2.5),
    ("cap", |_, it| it.with_cap(Some(50)), 2.5),
    ("lookahead", |_, it| it.with_lookahead(2), 5.0),
    ("prominence", |number, it| it.with_prominence([50, 75, 100, 125][number as usize % 4]), 2.0),
    ("boss", |number, it| it.with_prominence(if number % 1000 == 0 { 1000 } else { 100 }), 1.5),
    ("size", |_, it| it.with_size(1), 5.0),
    ("phases", |number, it| it.with_phases(1 << (number % 4)), 2.0),
    ("priority", |number, it| it.with_cap(Some(50)).with_priority(1 + (number % 20) as u8), 3.0),
    ("party", |number, it| it.with_party(Some(number / 5)), 2.0),
    // Settings hold no pins: the player sets those.
    ("pins", |_, it| it, 1.5),
];

fn main() {
    let parts = [&["large_team", "unused"][..], &POLICIES.map(|policy| policy.0)].concat();
    let choice = Choice::from_arguments(&parts);
    let (parts, city) = (choice.among(&parts), Take::of_workload("city"));
    if parts.contains(&"large_team") {
        large_team(&city);
    }
    for pool in choice.pools() {
        println!("{} thread(s)", pool.current_num_threads());
        if parts.contains(&"unused") {
            pool.install(|| unused(&city));
        }
        for (name, policy, most) in POLICIES.into_iter().filter(|it| parts.contains(&it.0)) {
            let player = || Player::new(&city, Reading::Everything);
            let players = [player(), player().with_settings(policy).with_pins(name == "pins")];
            let [plain, with] = pool.install(|| race(players, city.last_tick()));
            let what = format!(
                "{name}: {:.2}x the pairs, the update alone {:.2}x, first tick {:.1?}",
                with.pairs as f64 / plain.pairs as f64,
                with.updating.div_duration_f64(plain.updating),
                with.times[0],
            );
            report(&what, with.mean_ms() / plain.mean_ms(), most);
        }
    }
}

/// There is no build without policies to compare with. So one entity uses them, which turns on
/// whatever they need, and the others must not pay for it.
fn unused(city: &Take) {
    let one_uses_them = |number, it: Settings| match POLICIES.get(number as usize) {
        Some((name, policy, _)) if *name != "always_visible" => policy(number, it),
        _ => it,
    };
    let player = || Player::new(city, Reading::Everything);
    // The median of many ticks, since the difference sought is smaller than the noise.
    let mut ratios: Vec<f64> = (0..2)
        .flat_map(|_| {
            let [plain, with] =
                race([player(), player().with_settings(one_uses_them)], city.last_tick());
            let ticks = plain.times.into_iter().zip(with.times).skip(support::WARMUP + 1);
            ticks.map(|(plain, with)| with.div_duration_f64(plain))
        })
        .collect();
    ratios.sort_by(f64::total_cmp);
    report("each policy on one entity only (median tick)", ratios[ratios.len() / 2], 1.03);
}

/// Its members' sets would take 4 GB if each had its own.
fn large_team(city: &Take) {
    let peak_with = |team: Option<u32>| {
        let player = Player::new(city, Reading::Nothing);
        let [player] = race(
            [player.with_settings(|number, it| it.with_team(team.filter(|_| number < 10_000)))],
            40,
        );
        (peak_memory_mib().unwrap_or(f64::NAN), player.mean_ms(), player.interest.totals().pairs)
    };
    let ((plain_mib, plain_ms, _), (mib, ms, pairs)) = (peak_with(None), peak_with(Some(0)));
    println!(
        "a team of 10,000: {pairs} pairs a tick in {:.2}x the time; the peak memory grows by {:.0} MiB",
        ms / plain_ms,
        mib - plain_mib,
    );
}
