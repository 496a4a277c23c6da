//! What the opaque handles hold, and the locks that turn a clash between calls into an error.

use std::sync::{
    Mutex, OnceLock, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult,
};

use layersim::import::Places;
use layersim::{Edit, Map, SharedMap};
use layersim_bindings::{Changes, Error, ErrorKind, Packets, Pool, Result, Sets, World};

use crate::pointers::one;
use crate::status::{call, layersim_status};

/// Threads for updates and plans, which any number of worlds can share.
pub struct layersim_pool(pub(crate) Pool);

/// A grid of cells in layers. It stands alone, or is that of a world.
pub struct layersim_map(pub(crate) MapOwner);

pub(crate) enum MapOwner {
    Caller(Box<RwLock<OwnMap>>),
    /// The handle is a field of this world.
    World(*const layersim_world),
}

pub(crate) struct OwnMap {
    pub map: Map,
    pub places: Places,
    pub warnings: String,
    /// The map as it is now, once a world has asked to share it.
    pub shared: OnceLock<SharedMap>,
}

/// Entities on a map, and who sees whom.
pub struct layersim_world {
    pub(crate) map: layersim_map,
    pub(crate) state: RwLock<WorldState>,
    /// Memory for `layersim_each_changes`, between its calls.
    pub(crate) batch: Mutex<Changes>,
}

/// A world, and the tables that the caller has pointers into.
pub(crate) struct WorldState {
    pub world: World,
    pub changes: Table<Changes>,
    pub sets: Table<Sets>,
    pub packets: Packets,
}

/// Filled at most once for each update, so pointers into it hold until the next.
#[derive(Default)]
pub(crate) struct Table<T> {
    contents: T,
    update: Option<u64>,
}

impl<T> Table<T> {
    pub(crate) fn of(&mut self, world: &World, fill: impl FnOnce(&mut T)) -> &T {
        if self.update.replace(world.updates()) != Some(world.updates()) {
            fill(&mut self.contents);
        }
        &self.contents
    }
}

fn broken() -> Error {
    Error::new(ErrorKind::Internal, "an earlier call met a bug in layersim: free this object")
}

pub(crate) fn in_use() -> Error {
    Error::state("another call is using this world")
}

/// A world never waits: the call that holds it may be the caller's own, further up the stack.
fn at_once<T>(attempt: TryLockResult<T>) -> Result<T> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => in_use(),
        TryLockError::Poisoned(_) => broken(),
    })
}

impl layersim_world {
    pub(crate) fn read(&self) -> Result<RwLockReadGuard<'_, WorldState>> {
        at_once(self.state.try_read())
    }

    pub(crate) fn write(&self) -> Result<RwLockWriteGuard<'_, WorldState>> {
        at_once(self.state.try_write())
    }
}

pub(crate) unsafe fn read_world(
    world: *const layersim_world,
    work: impl FnOnce(&World) -> Result<()>,
) -> layersim_status {
    call(|| work(&one(world, "world")?.read()?.world))
}

pub(crate) unsafe fn change_world(
    world: *mut layersim_world,
    work: impl FnOnce(&mut World) -> Result<()>,
) -> layersim_status {
    call(|| work(&mut one(world, "world")?.write()?.world))
}

impl layersim_map {
    /// For what a world's map does not keep or allow.
    pub(crate) fn own(&self) -> Result<RwLockReadGuard<'_, OwnMap>> {
        self.lock()?.read().map_err(|_| broken())
    }

    fn lock(&self) -> Result<&RwLock<OwnMap>> {
        match &self.0 {
            MapOwner::Caller(lock) => Ok(lock),
            MapOwner::World(_) => {
                Err(Error::state("this call takes the map that a world is made from, not its copy"))
            }
        }
    }
}

pub(crate) unsafe fn read_map(
    map: *const layersim_map,
    work: impl FnOnce(&Map) -> Result<()>,
) -> layersim_status {
    call(|| match one(map, "map")? {
        &layersim_map(MapOwner::World(world)) => {
            work(one(world, "world")?.read()?.world.interest().map())
        }
        map => work(&map.own()?.map),
    })
}

unsafe fn change_own(
    map: *mut layersim_map,
    work: impl FnOnce(&mut Map) -> Result<()>,
) -> Result<()> {
    let mut own = one(map, "map")?.lock()?.write().map_err(|_| broken())?;
    work(&mut own.map)?;
    own.shared.take();
    Ok(())
}

/// A change that a world's map does not allow.
pub(crate) unsafe fn build_map(
    map: *mut layersim_map,
    work: impl FnOnce(&mut Map) -> Result<()>,
) -> layersim_status {
    call(|| change_own(map, work))
}

pub(crate) unsafe fn edit_map(
    map: *mut layersim_map,
    edit: impl FnOnce(&Map) -> Result<Edit>,
) -> layersim_status {
    call(|| match one(map, "map")?.0 {
        MapOwner::World(world) => {
            let world = &mut one(world, "world")?.write()?.world;
            world.edit(edit(world.interest().map())?)
        }
        MapOwner::Caller(_) => change_own(map, |map| Ok(map.edit(edit(map)?)?)),
    })
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use super::change_world;
    use crate::map::{layersim_map_free, layersim_map_new};
    use crate::status::layersim_status::{LAYERSIM_INTERNAL, LAYERSIM_OK};
    use crate::world::{layersim_update, layersim_world_free, layersim_world_new};

    #[test]
    fn after_a_panic_a_world_can_only_be_freed() {
        let (mut map, mut world) = (null_mut(), null_mut());
        // SAFETY: each pointer is null or live.
        unsafe {
            layersim_map_new(4, 4, &raw mut map);
            layersim_world_new(map, null(), null(), 0, &raw mut world);
            assert_eq!(layersim_update(world), LAYERSIM_OK);
            assert_eq!(change_world(world, |_| panic!("on purpose")), LAYERSIM_INTERNAL);
            assert_eq!(layersim_update(world), LAYERSIM_INTERNAL);
            assert_eq!(layersim_world_free(world), LAYERSIM_OK);
            assert_eq!(layersim_map_free(map), LAYERSIM_OK);
        }
    }
}
