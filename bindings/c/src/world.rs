//! Making a world, and changing its entities.

use std::sync::{Mutex, RwLock, TryLockError};

use layersim::{Interest, Pin, SharedMap};
use layersim_bindings::numbers::whole;
use layersim_bindings::{Options, Pool, World};

use crate::handles::{
    MapOwner, WorldState, change_world, in_use, layersim_map, layersim_pool, layersim_world,
    read_world,
};
use crate::pointers::{Buffer, Out, free, many, one};
use crate::status::{call, layersim_status};
use crate::values::{
    flag, layersim_pos, layersim_setting, no_such, options_from, settings_from, settings_to,
};

/// Starts this many threads, or one for each core if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_pool_new(
    threads: i32,
    out: *mut *mut layersim_pool,
) -> layersim_status {
    let start = || Pool::new(whole::<u16, _>("a number of threads", threads)?.into());
    call(|| Out::new(out, "out")?.put_handle(|| Ok(Box::new(layersim_pool(start()?)))))
}

/// Frees a pool. Its threads end once its worlds are freed too. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_pool_free(pool: *mut layersim_pool) -> layersim_status {
    call(|| {
        free(pool);
        Ok(())
    })
}

/// A world with no entities, on a copy of `map`. A null `pool` is the process's default, with a
/// thread for each core.
///
/// The options are "cache_budget" in bytes, "pair_limit", and the flag "shared". Shared worlds
/// that are made from one map use the same view masks, as a dungeon's instances should.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_world_new(
    map: *const layersim_map,
    pool: *const layersim_pool,
    options: *const layersim_setting,
    count: usize,
    out: *mut *mut layersim_world,
) -> layersim_status {
    let make = || {
        let known = ["cache_budget", "pair_limit", "shared"];
        let [cache_budget, pair_limit, shared] = options_from(options, count, known)?;
        let own = one(map, "map")?.own()?;
        let interest = match flag("shared", shared)? {
            true => own.shared.get_or_init(|| SharedMap::new(own.map.clone())).instance(),
            false => Interest::new(own.map.clone()),
        };
        let options = Options {
            pool: if pool.is_null() { None } else { Some(one(pool, "pool")?.0.clone()) },
            cache_budget: cache_budget.map(|bytes| whole("a budget", bytes)).transpose()?,
            pair_limit,
        };
        let (changes, sets, packets) = Default::default();
        let state = WorldState { world: World::new(interest, options), changes, sets, packets };
        Ok(Box::new(layersim_world {
            map: layersim_map(MapOwner::World(std::ptr::null())),
            state: RwLock::new(state),
            batch: Mutex::default(),
        }))
    };
    call(|| {
        Out::new(out, "out")?.put_handle(make)?;
        (**out).map.0 = MapOwner::World(*out);
        Ok(())
    })
}

/// Frees a world, and ends its recording. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_world_free(world: *mut layersim_world) -> layersim_status {
    call(|| {
        if let Ok(world) = one(world, "world")
            && let Err(TryLockError::WouldBlock) = world.state.try_write()
        {
            return Err(in_use());
        }
        free(world);
        Ok(())
    })
}

/// The world's own map, to edit and to ask, or null for a null world. It lives as long as the
/// world, and a call on it counts as a call on the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_world_map(world: *mut layersim_world) -> *mut layersim_map {
    one(world, "world").map_or(std::ptr::null_mut(), |world| (&raw const world.map).cast_mut())
}

/// Adds an entity under an id of your choice. Without a "range" it sees nothing, but can be seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_insert(
    world: *mut layersim_world,
    id: u64,
    at: layersim_pos,
    settings: *const layersim_setting,
    count: usize,
) -> layersim_status {
    change_world(world, |world| world.insert(id, at.get()?, settings_from(settings, count)?))
}

/// Replaces all of an entity's settings. Those that are left out are off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_set(
    world: *mut layersim_world,
    id: u64,
    settings: *const layersim_setting,
    count: usize,
) -> layersim_status {
    change_world(world, |world| world.set(id, settings_from(settings, count)?))
}

/// An entity's settings that are not off. Their names live for good.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_settings(
    world: *const layersim_world,
    id: u64,
    buffer: *mut layersim_setting,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| {
        Buffer::new(buffer, capacity, count)?.put(settings_to(world.settings(id)?))
    })
}

/// Clears a pin.
pub const LAYERSIM_PIN_NONE: u32 = 0;
/// The target is in the watcher's set wherever it is.
pub const LAYERSIM_PIN_ALWAYS: u32 = 1;
/// It never is.
pub const LAYERSIM_PIN_NEVER: u32 = 2;
/// The watcher sees it as it would anyone, even if it is hidden or in another phase.
pub const LAYERSIM_PIN_ALLOW: u32 = 3;

/// Makes a `LAYERSIM_PIN_` exception for one watcher and one target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_pin(
    world: *mut layersim_world,
    watcher: u64,
    target: u64,
    pin: u32,
) -> layersim_status {
    change_world(world, |world| {
        let pin = match pin {
            LAYERSIM_PIN_NONE => None,
            LAYERSIM_PIN_ALWAYS => Some(Pin::Always),
            LAYERSIM_PIN_NEVER => Some(Pin::Never),
            LAYERSIM_PIN_ALLOW => Some(Pin::Allow),
            _ => return Err(no_such("pin", pin)),
        };
        world.pin(watcher, target, pin)
    })
}

/// Removes an entity. Its id is free at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_remove(world: *mut layersim_world, id: u64) -> layersim_status {
    change_world(world, |world| world.remove(id))
}

/// The number of living entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_count(
    world: *const layersim_world,
    out: *mut usize,
) -> layersim_status {
    read_world(world, |world| Out::new(out, "out")?.put(world.interest().len()))
}

/// Where an entity stands, moves since the last update included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_position(
    world: *const layersim_world,
    id: u64,
    out: *mut layersim_pos,
) -> layersim_status {
    read_world(world, |world| Out::new(out, "out")?.put(world.position(id)?.into()))
}

/// Puts an entity in a cell, however far away that is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_move(
    world: *mut layersim_world,
    id: u64,
    to: layersim_pos,
) -> layersim_status {
    change_world(world, |world| world.move_to(id, to.get()?))
}

/// Moves `count` entities, or none if any move is refused. It is fastest when `ids` are those of
/// the call before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_move_many(
    world: *mut layersim_world,
    ids: *const u64,
    to: *const layersim_pos,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        world.move_many(many(ids, count, "ids")?, many(to, count, "to")?.iter().map(|at| at.get()))
    })
}

/// Puts the map's north-west corner at the point (`x`, `y`). Until then it is at 0, a cell is 1
/// wide, and y grows south.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_set_transform(
    world: *mut layersim_world,
    x: f64,
    y: f64,
    cell_size: f64,
    y_north: bool,
) -> layersim_status {
    change_world(world, |world| world.set_transform([x, y], cell_size, y_north))
}

/// The walkable cell at or beside a point whose layer is known, as for a spawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_locate(
    world: *const layersim_world,
    x: f64,
    y: f64,
    layer: i32,
    out: *mut layersim_pos,
) -> layersim_status {
    read_world(world, |world| {
        Out::new(out, "out")?.put(world.locate([x, y], whole("a layer", layer)?)?.into())
    })
}

/// The walkable cell under a point, on a map from a mesh or a heightmap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_locate_3d(
    world: *const layersim_world,
    x: f64,
    y: f64,
    z: f64,
    out: *mut layersim_pos,
) -> layersim_status {
    read_world(world, |world| Out::new(out, "out")?.put(world.locate_3d([x, y, z])?.into()))
}

/// Walks `count` entities towards their points, up and down ramps, or none if any is refused.
/// `points` has an x and a y for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_move_to_points(
    world: *mut layersim_world,
    ids: *const u64,
    points: *const f64,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        world.move_to_points(many(ids, count, "ids")?, many(points.cast(), count, "points")?)
    })
}

/// As `layersim_locate_3d` and `layersim_move_many`. `points` has an x, a y and a z for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_move_to_points_3d(
    world: *mut layersim_world,
    ids: *const u64,
    points: *const f64,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        world.move_to_points_3d(many(ids, count, "ids")?, many(points.cast(), count, "points")?)
    })
}

/// Every cell of a shortest route, both ends included, and its length. If there is no route,
/// both `count` and `length` are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_route(
    world: *mut layersim_world,
    from: layersim_pos,
    to: layersim_pos,
    buffer: *mut layersim_pos,
    capacity: usize,
    count: *mut usize,
    length: *mut f64,
) -> layersim_status {
    change_world(world, |world| {
        let (cells, length) = (Buffer::new(buffer, capacity, count)?, Out::new(length, "length")?);
        let route = world.route(from.get()?, to.get()?)?;
        cells.put(route.iter().flat_map(|route| route.cells()).map(Into::into))?;
        length.put(route.map_or(0.0, |route| route.length()))
    })
}

/// Takes up all changes, and works out every set. Until then, results are those of the last
/// update. It fails only with `LAYERSIM_LIMIT`, and then the changes stay pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_update(world: *mut layersim_world) -> layersim_status {
    change_world(world, World::update)
}
