//! The contract: queries agree with single lines, and `why` names the cause.

use layersim::{
    Cell, Channel, CrossLayer, Edit, Heights, Interest, Map, Pin, Pos, Reason, Settings, SharedMap,
};

use crate::worlds::Dice;

#[test]
fn within_and_visible_cells_agree_with_single_lines() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let map = if seed < 4 { dice.map(60, 40, 3) } else { dice.uneven_map(60, 40, 3) };
        let mut interest = Interest::new(map.clone());
        let places: Vec<Pos> = (0..200).map(|_| dice.pos(&map)).collect();
        for (id, &at) in (0..).zip(&places) {
            interest.insert(id, at, Settings::new(0).with_hidden(id % 2 == 0)).unwrap();
        }
        interest.update().unwrap();
        let in_sight = [1, 16, 17, 32, 48, 64, 65, 255].map(|radius| (radius, Channel::SIGHT));
        for (radius, channel) in
            [(0, Channel::SOUND), (9, Channel::PROJECTILE)].into_iter().chain(in_sight)
        {
            let center = dice.pick(&places);
            let reaches = |at: Pos, channel| {
                center.distance_squared(at) <= u64::from(radius).pow(2)
                    && map.line(center, at, channel).unwrap().is_clear()
            };
            let hit: Vec<u64> =
                (0..200).filter(|&id| reaches(places[id as usize], channel)).collect();
            assert_eq!(interest.within(center, radius, channel).unwrap(), hit, "seed {seed}");

            let all =
                (1..=3).flat_map(|layer| (0..2400).map(move |n| Pos::new(n % 60, n / 60, layer)));
            let seen = all
                .filter(|&at| radius > 0 && !map.cell(at).is_void() && reaches(at, Channel::SIGHT));
            let (mut seen, mut found) =
                (Vec::from_iter(seen), map.visible_cells(center, radius).unwrap());
            seen.sort_unstable();
            found.sort_unstable();
            assert_eq!(found, seen, "seed {seed}");
        }
    }
}

const WATCHER: Settings = Settings::new(4);
const TARGET: Settings = Settings::new(0);

fn at(x: u16, y: u16) -> Pos {
    Pos::new(x, y, 1)
}

/// Watcher 1 stands at [0, 0] with a wall at [2, 0]. Entity 3, of team 9, stands at [0, 3].
/// Target 2 takes `route`, a place an update.
fn why(watcher: Settings, target: Settings, route: &[Pos], rule: CrossLayer) -> Reason {
    let mut map = Map::open(20, 20).unwrap();
    map.set_cross_layer(Channel::SIGHT, rule);
    map.edit(Edit::Cell { at: at(2, 0), cell: Cell::WALL }).unwrap();
    map.edit(Edit::Cell { at: Pos::new(0, 0, 2), cell: Cell::FLOOR }).unwrap();
    let mut interest = Interest::new(map);
    interest.insert(1, at(0, 0), watcher).unwrap();
    interest.insert(2, route[0], target).unwrap();
    interest.insert(3, at(0, 3), WATCHER.with_team(Some(9))).unwrap();
    for &pos in route {
        interest.move_to(2, pos).unwrap();
        interest.update().unwrap();
    }
    assert_eq!(interest.why(1, 1), Ok(Reason::Itself));
    interest.why(1, 2).unwrap()
}

#[test]
fn why_names_the_policy_or_the_team_mate() {
    let (near, beyond, far, walled) = (at(0, 4), at(0, 6), at(19, 19), at(4, 0));
    let kept_or_lingering = WATCHER.with_keep_range(6).with_linger(3);
    let cases: [(Settings, Settings, &[Pos], Reason); 15] = [
        (WATCHER, TARGET, &[near], Reason::InSight),
        (WATCHER, TARGET, &[beyond], Reason::OutOfRange(4)),
        (TARGET, TARGET, &[near], Reason::NotWatching),
        (WATCHER, TARGET.with_hidden(true), &[near], Reason::Hidden),
        (WATCHER.with_xray(true), TARGET, &[walled], Reason::Xray),
        (WATCHER.with_lookahead(1), TARGET, &[walled], Reason::Lookahead(at(0, 1), at(5, 0))),
        (WATCHER.with_team(Some(9)), TARGET.with_team(Some(9)), &[far], Reason::TeamMate),
        (WATCHER.with_team(Some(9)), TARGET, &[beyond], Reason::SeenByMate(3)),
        (WATCHER, TARGET.with_always_visible(true), &[far], Reason::AlwaysVisible),
        (WATCHER.with_keep_range(6), TARGET, &[near, beyond], Reason::Kept),
        (WATCHER.with_keep_range(6), TARGET, &[beyond], Reason::OutOfRange(4)),
        (kept_or_lingering, TARGET, &[near, beyond, beyond], Reason::Kept),
        (kept_or_lingering, TARGET, &[near, far, far], Reason::Lingering(1)),
        (WATCHER.with_cap(Some(1)), TARGET, &[near], Reason::Capped(1)),
        (WATCHER.with_cap(Some(1)).with_linger(5), TARGET, &[at(1, 1), far], Reason::Capped(1)),
    ];
    for (watcher, target, route, expected) in cases {
        assert_eq!(why(watcher, target, route, CrossLayer::TopDown), expected, "{watcher:?}");
    }
}

#[test]
fn why_names_what_blocks_the_line() {
    let upstairs = [Pos::new(1, 1, 2)];
    let blocked = why(WATCHER, TARGET, &[at(4, 0)], CrossLayer::TopDown);
    assert_eq!(blocked.to_string(), "the line is blocked by the wall at [2, 0, 1]");
    assert_eq!(
        why(WATCHER, TARGET, &upstairs, CrossLayer::Roofed),
        Reason::Covered(Pos::new(0, 0, 2))
    );
    assert_eq!(why(WATCHER, TARGET, &upstairs, CrossLayer::Isolated), Reason::Isolated);
}

#[test]
fn why_names_the_phase_the_pin_or_the_trait_that_decided() {
    let flat = |watcher, target, to| why(watcher, target, &[to], CrossLayer::TopDown);
    assert_eq!(flat(WATCHER, TARGET.with_phases(2), at(0, 1)), Reason::OtherPhase);
    assert_eq!(flat(WATCHER, TARGET.with_prominence(250), at(0, 10)), Reason::Prominent(10));
    assert_eq!(flat(WATCHER, TARGET.with_prominence(50), at(0, 4)), Reason::Inconspicuous(2));
    assert!(matches!(flat(WATCHER, TARGET.with_size(1), at(3, 0)), Reason::Large(..)));
    let party = Some(1);
    assert_eq!(
        flat(WATCHER.with_party(party), TARGET.with_party(party), at(19, 19)),
        Reason::PartyMember
    );
    let capped = WATCHER.with_cap(Some(1));
    assert_eq!(flat(capped, TARGET.with_priority(1), at(0, 1)), Reason::Outranked(1));

    let mut interest = Interest::new(Map::open(8, 8).unwrap());
    interest.insert(1, at(0, 0), WATCHER).unwrap();
    interest.insert(2, at(1, 0), TARGET.with_hidden(true)).unwrap();
    for (pin, reason) in [
        (Some(Pin::Allow), Reason::Allowed),
        (Some(Pin::Never), Reason::PinnedNever),
        (Some(Pin::Always), Reason::PinnedAlways),
        (None, Reason::Hidden),
    ] {
        interest.pin(1, 2, pin).unwrap();
        interest.update().unwrap();
        assert_eq!(interest.why(1, 2).unwrap(), reason);
    }
}

#[test]
fn masks_built_over_heights_are_not_used_once_the_ground_is_flat_again() {
    let mut map = Map::open(64, 4).unwrap();
    map.set_cross_layer(Channel::SIGHT, CrossLayer::Ray);
    // The ledge is too far from the crowd for its fall to outdate any one mask.
    let (ledge, pond) = (Pos::new(46, 0, 2), Pos::new(5, 2, 1));
    map.edit(Edit::Cell { at: ledge, cell: Cell::FLOOR }).unwrap();
    map.edit(Edit::Heights { at: ledge, heights: Heights::default().with_raise(4) }).unwrap();
    map.edit(Edit::Cell { at: pond, cell: Cell::WATER }).unwrap();
    map.edit(Edit::Cell { at: Pos::new(20, 3, 1), cell: Cell::WALL }).unwrap();
    let mut interest = Interest::new(map);
    for id in 0..96 {
        interest
            .insert(id, Pos::new(id as u16 % 12, id as u16 / 12 % 4, 1), Settings::new(16))
            .unwrap();
    }
    for tick in 0..4 {
        if tick == 3 {
            interest.edit(Edit::Cell { at: ledge, cell: Cell::VOID }).unwrap();
        }
        interest.move_to(0, Pos::new(tick, 0, 1)).unwrap();
        interest.update().unwrap();
        assert_eq!(interest.totals().pairs, 96 * 95, "tick {tick}");
    }
}

#[test]
fn those_on_one_cell_see_each_other_with_their_eyes_inside_a_floor() {
    let mut map = Map::open(1, 1).unwrap();
    map.set_cross_layer(Channel::SIGHT, CrossLayer::Ray);
    let (at, over) = (Pos::new(0, 0, 1), Pos::new(0, 0, 2));
    map.edit(Edit::Cell { at: over, cell: Cell::FLOOR }).unwrap();
    map.edit(Edit::Heights { at: over, heights: Heights::default().with_depth(20) }).unwrap();
    // An instance builds its masks at once.
    let mut interest = SharedMap::new(map).instance();
    (0..2).for_each(|id| drop(interest.insert(id, at, Settings::new(16))));
    interest.update().unwrap();
    assert_eq!(interest.totals().pairs, 2);
}
