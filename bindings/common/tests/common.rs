//! What the shared crate adds to the engine. Each language plays the shared cases itself.

use layersim::{Interest, Map, Pos, Settings};
use layersim_bindings::{Changes, ErrorKind, Options, Pool, World, catch_panic, numbers, settings};

fn at(x: u16) -> Pos {
    Pos::new(x, 0, 1)
}

fn corridor(places: &[u16]) -> World {
    let options = Options { pool: Some(Pool::new(2).unwrap()), ..Options::default() };
    let mut world = World::new(Interest::new(Map::open(64, 1).unwrap()), options);
    (1..).zip(places).for_each(|(id, &x)| world.insert(id, at(x), Settings::new(4)).unwrap());
    world
}

#[test]
fn every_setting_is_set_read_and_turned_off_by_its_name() {
    let off = Settings::new(0);
    for name in settings::names() {
        let value = if settings::kind(name) == Ok(settings::Kind::Flag) { 1 } else { 2 };
        let on = settings::with(off, name, Some(value)).unwrap();
        assert_eq!(Vec::from_iter(settings::in_use(on)), [(name, value)]);
        assert_eq!(settings::with(on, name, None), Ok(off));
    }
    assert_eq!(settings::with(off, "cap", Some(0)), Ok(off.with_cap(Some(0))));
}

#[test]
fn a_bad_name_or_number_is_refused_with_its_cause() {
    let refusal = |name, value| settings::with(Settings::new(0), name, Some(value)).unwrap_err();
    assert!(refusal("lingr", 1).to_string().ends_with("did you mean `linger`?"));
    assert_eq!(refusal("range", 256).to_string(), "256 is too large for `range`");
    assert_eq!(refusal("size", 4).to_string(), "a size of 4 is more than the limit of 3");
    assert!(settings::hundredths(f64::NAN).is_err());
    assert_eq!(numbers::position(-1, 0, 1).unwrap_err().to_string(), "[-1, 0, 1] is off the map");
    assert_eq!(catch_panic::<()>(|| panic!("on purpose")).unwrap_err().kind(), ErrorKind::Internal);
}

#[test]
fn a_repeated_bulk_move_notices_who_has_gone_or_come_back() {
    let mut world = corridor(&[0, 1]);
    let move_both = |world: &mut World, x| world.move_many(&[1, 2], [at(x); 2].map(Ok).into_iter());
    move_both(&mut world, 5).unwrap();
    world.remove(2).unwrap();
    assert_eq!(move_both(&mut world, 6).unwrap_err().to_string(), "no entity has the id 2");
    assert_eq!(world.position(1), Ok(at(5)));
    world.move_many(&[], [].into_iter()).unwrap();
    world.insert(2, at(0), Settings::new(4)).unwrap();
    move_both(&mut world, 7).unwrap();
    assert_eq!(world.position(2), Ok(at(7)));
}

#[test]
fn changes_name_only_the_watchers_that_have_any() {
    let (mut world, mut changes) = (corridor(&[0, 1, 30]), Changes::default());
    world.update().unwrap();
    changes.fill(world.interest());
    assert_eq!((&changes.watchers[..], &changes.entered.ids[..]), (&[1, 2][..], &[2, 1][..]));
    world.remove(1).unwrap();
    world.update().unwrap();
    changes.fill(world.interest());
    assert_eq!((&changes.watchers[..], changes.left.get(0)), (&[2][..], &[1][..]));
    assert_eq!(changes.entered.starts, [0, 0]);
}

#[test]
fn a_world_can_go_to_another_thread() {
    fn shareable<T: Send + Sync>(world: T) -> T {
        world
    }
    let mut world = shareable(corridor(&[0, 1]));
    let updated = std::thread::spawn(move || world.update().map(|()| world.interest().totals()));
    assert_eq!(updated.join().unwrap().unwrap().pairs, 2);
}
