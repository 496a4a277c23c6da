//! Events that rewrite cells and links, and what becomes of those who stand there.

use layersim::{Cell, Pos};

use crate::support::{columns, drawn, each_tick, ground, track, warnings};

/// One entity walks east along a deck, whose second cell is rewritten while it stands there.
fn on_the_deck(below: &str, keys: &str) -> Vec<Pos> {
    let rest = format!(
        "spawn = [{{ at = [0, 0, 2], behavior = {{ walk = 'EEE' }} }}]\n\
         event = [{{ tick = 2, terrain = {{ at = [1, 0, 2], {keys} }} }}]"
    );
    track(&drawn(&[below, "...."], 3, &rest)).split_off(2)
}

#[test]
fn those_who_lose_their_floor_fall_stay_or_despawn() {
    let stuck = [Pos::new(1, 0, 2); 2];
    assert_eq!(on_the_deck("....", "cell = 'void'"), [ground(1, 0), ground(2, 0)]);
    assert_eq!(on_the_deck(".~..", "cell = 'void'"), [ground(1, 0), ground(1, 0)]);
    assert_eq!(on_the_deck(". ..", "cell = 'void'"), stuck);
    assert_eq!(on_the_deck("....", "cell = 'void', occupants = 'stay'"), stuck);
    assert_eq!(on_the_deck("....", "cell = '#'"), stuck);
    assert_eq!(on_the_deck("....", "cell = '#', occupants = 'despawn'"), []);
    assert_eq!(on_the_deck("....", "cell = '*', occupants = 'despawn'")[1], Pos::new(3, 0, 2));
}

#[test]
fn smoke_spreads_through_open_doors_and_not_through_walls() {
    let rest =
        "event = [{ tick = 1, every = 1, terrain = { at = [2, 0], spread = 1, cell = '*' } }]";
    let smoke = each_tick(&drawn(&[".#..+.."], 4, rest), |now| {
        (0..7)
            .filter(|&x| now.interest().map().cell(ground(x, 0)) == Cell::BUSH)
            .collect::<Vec<_>>()
    });
    assert_eq!(smoke, [vec![], vec![2], vec![2, 3], vec![2, 3], vec![2, 3, 5]]);
}

#[test]
fn smoke_hides_on_the_tick_it_appears_until_only_it_is_cleared() {
    let rest = "spawn = [{ at = [0, 0] }, { at = [2, 0] }]\n\
                event = [{ tick = 1, terrain = { at = [1, 0], cell = '*' } }, \
                { tick = 2, terrain = { area = [0, 0, 4, 1], cell = '.', only = '*' } }]";
    let found = each_tick(&drawn(&["...#"], 2, rest), |now| {
        (now.interest().totals().pairs, now.interest().map().cell(ground(3, 0)))
    });
    assert_eq!(found, [(2, Cell::WALL), (0, Cell::WALL), (2, Cell::WALL)]);
}

#[test]
fn routes_take_a_bridge_a_portal_or_a_link_from_the_tick_it_is_made() {
    let text = |events: &str| {
        let rest = format!(
            "spawn = [{{ at = [0, 0], behavior = {{ goto = [2, 0] }} }}]\nevent = [{events}]"
        );
        drawn(&[".~."], 4, &rest)
    };
    let deck = "{ tick = 1, terrain = { at = [1, 0, 2], cell = '.' } }, \
                { tick = 1, ramp = { from = [1, 0, 2], to = [2, 0] } }";
    assert_eq!(
        columns(&text("{ tick = 2, terrain = { at = [1, 0], cell = '.' } }")),
        [0, 0, 1, 2, 2]
    );
    assert_eq!(
        columns(&text("{ tick = 2, portal = { from = [0, 0], to = [2, 0] } }")),
        [0, 0, 2, 2, 2]
    );
    let linked = format!("{deck}, {{ tick = 3, link = {{ at = [0, 0], east = 2 }} }}");
    assert_eq!(columns(&text(&linked)), [0, 0, 0, 1, 2]);
}

#[test]
fn an_event_on_a_door_that_is_gone_is_skipped_with_one_warning() {
    let rest = "event = [{ tick = 1, terrain = { at = [0, 0], cell = '#' } }, \
                { tick = 0, every = 2, open = [0, 0] }]";
    let found = warnings(&drawn(&["+."], 6, rest));
    assert!(matches!(&found[..], [(2, text)] if text.contains("skipped on tick 2")), "{found:?}");
}
