//! Reading what the last update gave.

use std::ffi::{c_char, c_void};
use std::mem;
use std::sync::PoisonError;

use layersim_bindings::numbers::whole;
use layersim_bindings::{Changes, Error, Lists};

use crate::handles::{WorldState, layersim_world, read_world};
use crate::pointers::{Buffer, Out, one};
use crate::status::{call, layersim_status};
use crate::values::{channel_from, layersim_pos};

/// Lists of ids, end to end. List `n` is from `ids[starts[n]]` up to `ids[starts[n + 1]]`.
#[repr(C)]
pub struct layersim_lists {
    pub starts: *const usize,
    pub ids: *const u64,
}

impl From<&Lists> for layersim_lists {
    fn from(lists: &Lists) -> Self {
        Self { starts: lists.starts.as_ptr(), ids: lists.ids.as_ptr() }
    }
}

/// The enters and leaves of `count` watchers, each of whom has some. Handle leaves first: an id
/// that was removed and inserted again is among both.
#[repr(C)]
pub struct layersim_changes {
    pub count: usize,
    pub watchers: *const u64,
    pub entered: layersim_lists,
    pub left: layersim_lists,
}

impl From<&Changes> for layersim_changes {
    fn from(Changes { watchers, entered, left }: &Changes) -> Self {
        let (entered, left) = (entered.into(), left.into());
        Self { count: watchers.len(), watchers: watchers.as_ptr(), entered, left }
    }
}

/// The sets of `count` watchers.
#[repr(C)]
pub struct layersim_sets {
    pub count: usize,
    pub watchers: *const u64,
    pub sees: layersim_lists,
}

/// Sums over all watchers.
#[repr(C)]
pub struct layersim_totals {
    pub pairs: u64,
    pub enters: u64,
    pub leaves: u64,
}

/// All enters and leaves. The arrays live until the next update, or until the world is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_get_changes(
    world: *mut layersim_world,
    out: *mut layersim_changes,
) -> layersim_status {
    call(|| {
        let WorldState { world, changes, .. } = &mut *one(world, "world")?.write()?;
        Out::new(out, "out")?
            .put(changes.of(world, |changes| changes.fill(world.interest())).into())
    })
}

/// Calls `each` with all enters and leaves, a few watchers at a time, on this thread. In a large
/// world this is the fastest way to read them.
///
/// A batch lives until `each` returns. `each` may make the calls that take a const world, and must
/// not throw or jump out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_each_changes(
    world: *const layersim_world,
    each: Option<unsafe extern "C" fn(batch: *const layersim_changes, context: *mut c_void)>,
    context: *mut c_void,
) -> layersim_status {
    call(|| {
        let each = each.ok_or_else(|| Error::argument("`each` is null"))?;
        let world = one(world, "world")?;
        let state = world.read()?;
        let spare = || world.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = mem::take(&mut *spare());
        batch.in_batches(state.world.interest(), |batch| each(&batch.into(), context));
        *spare() = batch;
        Ok(())
    })
}

/// Every watcher's set. The arrays live until the next update, or until the world is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_get_sets(
    world: *mut layersim_world,
    out: *mut layersim_sets,
) -> layersim_status {
    call(|| {
        let WorldState { world, sets, .. } = &mut *one(world, "world")?.write()?;
        let sets = sets.of(world, |sets| sets.fill(world.interest()));
        let (count, watchers) = (sets.watchers.len(), sets.watchers.as_ptr());
        Out::new(out, "out")?.put(layersim_sets { count, watchers, sees: (&sets.sees).into() })
    })
}

/// How many pairs, enters and leaves there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_get_totals(
    world: *const layersim_world,
    out: *mut layersim_totals,
) -> layersim_status {
    read_world(world, |world| {
        let layersim::Totals { pairs, enters, leaves, .. } = world.interest().totals();
        Out::new(out, "out")?.put(layersim_totals { pairs, enters, leaves })
    })
}

/// One entity's set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_sees(
    world: *const layersim_world,
    id: u64,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.view(id)?.sees()))
}

/// Who entered one entity's set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_entered(
    world: *const layersim_world,
    id: u64,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.view(id)?.entered()))
}

/// Who left one entity's set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_left(
    world: *const layersim_world,
    id: u64,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.view(id)?.left()))
}

/// Who has an entity in their set, and so must be told what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_watchers(
    world: *const layersim_world,
    id: u64,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.watchers(id)?))
}

/// The entities that were new in the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_inserted(
    world: *const layersim_world,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| {
        Buffer::new(buffer, capacity, count)?.put(world.interest().inserted())
    })
}

/// The entities that the last update removed. Any other leave is of one that lives on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_removed(
    world: *const layersim_world,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.interest().removed()))
}

/// The entities that the last update moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_moved(
    world: *const layersim_world,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| Buffer::new(buffer, capacity, count)?.put(world.interest().moved()))
}

/// The entities within `radius` of `center` that have a clear line to it, in ascending order.
/// Policies play no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_within(
    world: *const layersim_world,
    center: layersim_pos,
    radius: i32,
    channel: u32,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| {
        let (interest, radius) = (world.interest(), whole("a radius", radius)?);
        let channel = channel_from(interest.map(), channel)?;
        Buffer::new(buffer, capacity, count)?.put(interest.within(
            center.get()?,
            radius,
            channel,
        )?)
    })
}

/// Whether `target` is in the set of `watcher`, and the reason in words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_why(
    world: *const layersim_world,
    watcher: u64,
    target: u64,
    sees: *mut bool,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_world(world, |world| {
        let (sees, words) = (Out::new(sees, "sees")?, Buffer::new(buffer, capacity, count)?);
        let reason = world.interest().why(watcher, target)?;
        sees.put(reason.sees())?;
        words.put_text(&reason.to_string())
    })
}
