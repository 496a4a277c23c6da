//! The calls on a world's planner.

use layersim::send::{Costs, Delivery, Planner};
use layersim_bindings::{Packets, Result, World, names};

use crate::call::Call;
use crate::value::{Replies, Reply};
use crate::world::{Method, nothing};

pub const METHODS: &[Method] = &[
    ("start_planner", start),
    ("add_client", |world, call| {
        let (id, budget) = (call.get("id")?, call.get("budget")?);
        let delivery = call.get::<Option<String>>("delivery")?;
        let delivery = delivery.as_deref().map_or(Ok(Delivery::Reliable), names::delivery)?;
        Ok(world.planner()?.0.add_client(id, budget, delivery).map(nothing)?)
    }),
    ("remove_client", |world, call| {
        Ok(world.planner()?.0.remove_client(call.get("id")?).map(nothing)?)
    }),
    ("set_budget", |world, call| {
        Ok(world.planner()?.0.set_budget(call.get("id")?, call.get("budget")?).map(nothing)?)
    }),
    ("set_costs", |world, call| {
        let ((planner, interest), id) = (world.planner()?, call.get::<u64>("id")?);
        Ok(planner.set_costs(interest, id, call.get("enter")?, call.get("update")?).map(nothing)?)
    }),
    ("mark", |world, call| {
        let (planner, interest) = world.planner()?;
        Ok(planner.mark(interest, call.get::<u64>("id")?).map(nothing)?)
    }),
    ("delivered", |world, call| {
        Ok(world.planner()?.0.delivered(call.get("client")?, call.get("packet")?).map(nothing)?)
    }),
    ("lost", |world, call| {
        Ok(world.planner()?.0.lost(call.get("client")?, call.get("packet")?).map(nothing)?)
    }),
    ("unanswered", |world, _| Ok(vec![Reply::List(world.planner()?.0.unanswered().collect())])),
    ("plan", plan),
];

fn start(world: &mut World, call: &mut Call) -> Result<Replies> {
    let options =
        call.options(&["enter", "update", "leave", "packet", "far_distance", "far_every"])?;
    let costs = Costs::new(options.get("enter")?, options.get("update")?, options.get("leave")?);
    let planner = Planner::new(costs.with_packet(options.get::<Option<_>>("packet")?.unwrap_or(0)));
    // Neither means anything without the other.
    let planner = match (options.get("far_distance")?, options.get("far_every")?) {
        (None::<u8>, None::<u32>) => planner,
        _ => planner.with_far_rate(options.get("far_distance")?, options.get("far_every")?),
    };
    world.start_planner(planner).map(nothing)
}

fn plan(world: &mut World, _: &mut Call) -> Result<Replies> {
    let ((planner, interest), mut packets) = (world.planner()?, Packets::default());
    planner.plan(interest);
    packets.fill(planner);
    Ok(vec![Reply::Fields(vec![
        ("clients", Reply::List(packets.clients)),
        ("numbers", Reply::List(packets.numbers)),
        ("bytes", Reply::List(packets.bytes.into_iter().map(u64::from).collect())),
        ("leaves", Reply::lists(packets.leaves)),
        ("removed", Reply::lists(packets.removed)),
        ("enters", Reply::lists(packets.enters)),
        ("updates", Reply::lists(packets.updates)),
    ])])
}
