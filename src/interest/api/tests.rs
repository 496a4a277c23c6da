//! The mask caches, as an update leaves them.

use crate::{Cell, Edit, Interest, Map, Pos, Settings};

#[test]
fn caches_keep_to_the_budget_and_are_all_accounted_for() {
    let mut map = Map::new(256, 256).unwrap();
    map.fill(Pos::new(0, 0, 1), 256, 256, Cell::FLOOR).unwrap();
    (0..256).step_by(9).for_each(|x| map.fill(Pos::new(x, 0, 1), 1, 256, Cell::WALL).unwrap());
    let at = |id: u64, tick: u64| Pos::new((id * 7 + tick) as u8 as u16, (id / 3) as u8 as u16, 1);
    let used_with = |budget| {
        let mut interest = Interest::new(map.clone()).with_cache_budget(budget);
        (0..700).for_each(|id| drop(interest.insert(id, at(id, 0), Settings::new(16))));
        let used = (0..12).map(|tick| {
            (0..700).for_each(|id| interest.move_to(id, at(id, tick)).unwrap());
            interest.update().unwrap();
            interest.validate();
            interest.world.groups.caches().map(|cache| cache.bytes()).sum::<usize>()
        });
        used.max().unwrap()
    };
    assert!(used_with(usize::MAX) > 400_000);
    assert!((100_000..=200_000).contains(&used_with(200_000)));
    assert_eq!(used_with(0), 0);
}

#[test]
fn a_full_cache_leaves_every_group_its_walls_and_some_their_masks() {
    let mut map = Map::open(256, 256).unwrap();
    (0..256).step_by(9).for_each(|x| map.fill(Pos::new(x, 0, 1), 1, 256, Cell::WALL).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut interest = Interest::new(map).with_cache_budget(1 << 20).with_pool(pool.into());
    let at =
        |id: u64, tick: u64| Pos::new(((id % 32 * 8 + tick) % 256) as u16, (id / 32 * 8) as u16, 1);
    (0..1024).for_each(|id| drop(interest.insert(id, at(id, 0), Settings::new(16))));
    for tick in 0..12 {
        (0..1024).for_each(|id| interest.move_to(id, at(id, tick)).unwrap());
        interest.update().unwrap();
    }
    let caches = || interest.world.groups.caches();
    assert!(caches().all(|cache| !cache.layers()[0].wall_words().is_empty()));
    assert!((32..64).contains(&caches().filter(|cache| cache.has_masks()).count()));
}

#[test]
fn an_open_deck_shares_the_masks_of_the_road_until_it_gets_a_wall() {
    let mut map = Map::open(32, 32).unwrap();
    map.fill(Pos::new(0, 0, 1), 32, 1, Cell::WALL).unwrap();
    map.fill(Pos::new(0, 9, 2), 32, 1, Cell::FLOOR).unwrap();
    let mut interest = Interest::new(map);
    for (id, x, layer, range) in [(1, 2, 1, 16), (2, 8, 1, 0), (3, 8, 2, 0)] {
        interest.insert(id, Pos::new(x, 9, layer), Settings::new(range)).unwrap();
    }
    let update = |interest: &mut Interest| {
        interest.update().unwrap();
        let bytes = interest.world.groups.caches().next().unwrap().bytes();
        (interest.view(1).unwrap().sees().collect::<Vec<_>>(), bytes)
    };
    let (both, shared) = update(&mut interest);
    interest.edit(Edit::Cell { at: Pos::new(5, 9, 2), cell: Cell::WALL }).unwrap();
    let (one, apart) = update(&mut interest);
    assert_eq!((both.len(), one), (2, vec![2]));
    assert!(apart > shared + 4096, "{shared} bytes, then {apart}");
}

#[test]
fn an_instance_keeps_masks_of_its_own_only_near_its_edits() {
    let mut map = Map::open(256, 32).unwrap();
    (0..256).step_by(9).for_each(|x| map.fill(Pos::new(x, 0, 1), 1, 20, Cell::WALL).unwrap());
    let mut instance = crate::SharedMap::new(map).instance();
    (0..32).for_each(|id| {
        drop(instance.insert(id, Pos::new(8 * id as u16, 25, 1), Settings::new(16)))
    });
    let mut owners = |edit: Option<Edit>| {
        edit.into_iter().for_each(|edit| instance.edit(edit).unwrap());
        instance.update().unwrap();
        instance.world.groups.caches().filter(|cache| cache.bytes() > 0).count()
    };
    assert_eq!(owners(None), 0);
    assert_eq!(owners(Some(Edit::Cell { at: Pos::new(4, 25, 1), cell: Cell::WALL })), 2);
}
