//! The contract: instances of one map never see each other's entities, doors or edits.

use layersim::{Cell, Edit, Map, Pos, Settings, SharedMap};

#[test]
fn instances_on_several_threads_have_their_own_doors() {
    let (mut map, door) = (Map::open(40, 5).unwrap(), Pos::new(20, 2, 1));
    map.fill(Pos::new(20, 0, 1), 1, 5, Cell::WALL).unwrap();
    map.edit(Edit::Cell { at: door, cell: Cell::DOOR }).unwrap();
    let shared = SharedMap::new(map);
    let play = |closes_at: u64| {
        let mut instance = shared.instance();
        instance.insert(1, Pos::new(15, 2, 1), Settings::new(16)).unwrap();
        instance.insert(2, Pos::new(25, 2, 1), Settings::new(16)).unwrap();
        for tick in 0..6 {
            if tick == closes_at {
                instance.edit(Edit::Door { at: door, open: false }).unwrap();
            }
            instance.update().unwrap();
            assert_eq!(instance.totals().pairs, if tick < closes_at { 2 } else { 0 });
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|tick| drop(scope.spawn(move || play(tick)))));
    assert!(shared.instance().map().cell(door).is_walkable());
}
