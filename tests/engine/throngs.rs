//! The contract: with enough moves to be shared among threads, and a cache that holds only some
//! of the masks, the results and their order are still those of one thread with room for all.

use std::collections::BTreeSet;
use std::sync::Arc;

use layersim::{Channel, Interest, Pos, Settings};

use crate::worlds::Dice;

const RANGE: u8 = 9;
const WATCHER_IN: usize = 70;

#[test]
fn thousands_of_moves_at_once() {
    let mut dice = Dice::new(1);
    let map = dice.map(300, 300, 2);
    let mut positions: Vec<Pos> = (0..16_000).map(|_| dice.pos(&map)).collect();
    let mut engines = [(1, usize::MAX), (2, 400_000), (7, 150_000)].map(|(threads, budget)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut engine =
            Interest::new(map.clone()).with_pool(Arc::new(pool)).with_cache_budget(budget);
        for (id, &at) in positions.iter().enumerate() {
            let range = if id % WATCHER_IN == 0 { RANGE } else { 0 };
            engine.insert(id as u64, at, Settings::new(range)).unwrap();
        }
        engine.update().unwrap();
        engine
    });
    let sight = |positions: &[Pos], watcher: usize| -> BTreeSet<u64> {
        let from = positions[watcher];
        let sees = |&(id, &to): &(usize, &Pos)| {
            id != watcher
                && from.distance_squared(to) <= u64::from(RANGE).pow(2)
                && map.line(from, to, Channel::SIGHT).unwrap().is_clear()
        };
        positions.iter().enumerate().filter(sees).map(|(id, _)| id as u64).collect()
    };
    for spread in [1, 6, 40] {
        let before = positions.clone();
        for (id, at) in positions.iter_mut().enumerate() {
            *at = dice.near(&map, *at, spread);
            engines.iter_mut().for_each(|engine| engine.move_to(id as u64, *at).unwrap());
        }
        let results = engines.each_mut().map(|engine| {
            engine.update().unwrap();
            let lists = |view: layersim::View| {
                (view.id(), [view.sees(), view.entered(), view.left()].map(Vec::from_iter))
            };
            (Vec::from_iter(engine.moved()), Vec::from_iter(engine.views().map(lists)))
        });
        assert!(results.iter().all(|result| *result == results[0]), "spread {spread}");

        let [(mut moved, views), ..] = results;
        moved.sort_unstable();
        let has_moved = |&id: &u64| positions[id as usize] != before[id as usize];
        assert_eq!(moved, Vec::from_iter((0..16_000).filter(has_moved)));
        assert_eq!(views.len(), positions.len().div_ceil(WATCHER_IN));
        for (id, lists) in views {
            let (sees, saw) = (sight(&positions, id as usize), sight(&before, id as usize));
            let expected = [sees.clone(), &sees - &saw, &saw - &sees];
            assert_eq!(lists.map(BTreeSet::from_iter), expected, "{id} at spread {spread}");
        }
    }
}
