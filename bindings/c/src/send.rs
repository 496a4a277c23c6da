//! Planning what each client is sent.

use layersim::send::{Costs, Delivery, Planner};
use layersim_bindings::numbers::whole;

use crate::handles::{WorldState, change_world, layersim_world};
use crate::pointers::{Buffer, Out, many, one};
use crate::results::layersim_lists;
use crate::status::{call, layersim_status};
use crate::values::{layersim_setting, options_from};

/// The messages for `count` clients. Write a packet's leaves first.
#[repr(C)]
pub struct layersim_packets {
    pub count: usize,
    pub clients: *const u64,
    /// What to report each packet by.
    pub numbers: *const u64,
    /// The costs of each packet's messages, and its overhead.
    pub bytes: *const u32,
    pub leaves: layersim_lists,
    /// Those of the leaves that are removals.
    pub removed: layersim_lists,
    pub enters: layersim_lists,
    pub updates: layersim_lists,
}

/// Gives the world its planner, for messages of these sizes in bytes. From then on, each update
/// marks those who moved.
///
/// The options are "packet", a packet's overhead; and "far_distance" with "far_every", which send
/// the changes of those that far away on at most one plan in that many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_start_planner(
    world: *mut layersim_world,
    enter: i32,
    update: i32,
    leave: i32,
    options: *const layersim_setting,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        let known = ["packet", "far_distance", "far_every"];
        let [packet, far, every] = options_from(options, count, known)?.map(|it| it.unwrap_or(0));
        let cost = |bytes| whole("a cost", bytes);
        let costs = Costs::new(cost(enter)?, cost(update)?, cost(leave)?);
        let planner = Planner::new(costs.with_packet(whole("a cost", packet)?));
        world.start_planner(
            planner.with_far_rate(whole("a distance", far)?, whole("a rate", every)?),
        )
    })
}

/// Adds a client that is told the set of the entity `id`, in at most `budget` bytes a plan. If its
/// packets can be lost it is `reported`, and each needs a `layersim_report`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_add_client(
    world: *mut layersim_world,
    id: u64,
    budget: i32,
    reported: bool,
) -> layersim_status {
    let delivery = if reported { Delivery::Reported } else { Delivery::Reliable };
    change_world(world, |world| {
        Ok(world.planner()?.0.add_client(id, whole("a budget", budget)?, delivery)?)
    })
}

/// Forgets a client, and all that it was sent and is owed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_remove_client(
    world: *mut layersim_world,
    id: u64,
) -> layersim_status {
    change_world(world, |world| Ok(world.planner()?.0.remove_client(id)?))
}

/// Changes a client's budget. 0 pauses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_set_budget(
    world: *mut layersim_world,
    id: u64,
    budget: i32,
) -> layersim_status {
    change_world(world, |world| {
        Ok(world.planner()?.0.set_budget(id, whole("a budget", budget)?)?)
    })
}

/// Gives an entity its own costs for an enter and an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_set_costs(
    world: *mut layersim_world,
    id: u64,
    enter: i32,
    update: i32,
) -> layersim_status {
    change_world(world, |world| {
        let (planner, interest) = world.planner()?;
        Ok(planner.set_costs(interest, id, whole("a cost", enter)?, whole("a cost", update)?)?)
    })
}

/// Says that these entities have changed, so the clients that have them are owed an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_mark(
    world: *mut layersim_world,
    ids: *const u64,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        let ids = many(ids, count, "ids")?;
        ids.iter().try_for_each(|&id| world.position(id).map(drop))?;
        let (planner, interest) = world.planner()?;
        Ok(ids.iter().try_for_each(|&id| planner.mark(interest, id))?)
    })
}

/// Works out the packets, which count as sent. The arrays live until the next plan, or until the
/// world is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_plan(
    world: *mut layersim_world,
    out: *mut layersim_packets,
) -> layersim_status {
    call(|| {
        let WorldState { world, packets, .. } = &mut *one(world, "world")?.write()?;
        let (out, (planner, interest)) = (Out::new(out, "out")?, world.planner()?);
        planner.plan(interest);
        packets.fill(planner);
        out.put(layersim_packets {
            count: packets.clients.len(),
            clients: packets.clients.as_ptr(),
            numbers: packets.numbers.as_ptr(),
            bytes: packets.bytes.as_ptr(),
            leaves: (&packets.leaves).into(),
            removed: (&packets.removed).into(),
            enters: (&packets.enters).into(),
            updates: (&packets.updates).into(),
        })
    })
}

/// Reports, once, whether a packet reached its client. What was lost is owed again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_report(
    world: *mut layersim_world,
    client: u64,
    packet: u64,
    delivered: bool,
) -> layersim_status {
    let report = if delivered { Planner::delivered } else { Planner::lost };
    change_world(world, |world| Ok(report(world.planner()?.0, client, packet)?))
}

/// The clients that are sent nothing, because a packet has had no report for 1,024 plans.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_unanswered(
    world: *mut layersim_world,
    buffer: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    change_world(world, |world| {
        Buffer::new(buffer, capacity, count)?.put(world.planner()?.0.unanswered())
    })
}
