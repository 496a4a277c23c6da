//! Making worlds, and the calls on their entities, results and recordings.

use std::path::PathBuf;

use layersim::Interest;
use layersim::record::{Recorder, RecorderBuilder};
use layersim_bindings::numbers::position;
use layersim_bindings::{Changes, ErrorKind, Options, Pool, Result, Sets, World, names};

use crate::call::Call;
use crate::map::{Function, channel, no_map};
use crate::object::Object;
use crate::settings;
use crate::value::{Replies, Reply, coordinates};

pub type Method = (&'static str, fn(&mut World, &mut Call) -> Result<Replies>);

/// The results of a call that has none.
pub fn nothing((): ()) -> Replies {
    Vec::new()
}

pub const FUNCTIONS: &[Function] = &[("new_world", new), ("close", close)];

pub const METHODS: &[Method] = &[
    ("insert", |world, call| {
        let (id, at) = (call.get("id")?, call.position()?);
        world.insert(id, at, settings::changed(settings::USUAL, call)?).map(nothing)
    }),
    ("set", |world, call| {
        let id = call.get("id")?;
        world.set(id, settings::changed(world.settings(id)?, call)?).map(nothing)
    }),
    ("settings", |world, call| Ok(vec![settings::to_table(&world.settings(call.get("id")?)?)?])),
    ("pin", |world, call| {
        let (watcher, target) = (call.get("watcher")?, call.get("target")?);
        let pin = call.get::<Option<String>>("pin")?.as_deref().map(names::pin).transpose()?;
        world.pin(watcher, target, pin).map(nothing)
    }),
    ("remove", |world, call| world.remove(call.get("id")?).map(nothing)),
    ("contains", |world, call| Ok(vec![Reply::Flag(world.position(call.get("id")?).is_ok())])),
    ("count", |world, _| Ok(vec![Reply::Whole(world.interest().len() as u64)])),
    ("position", |world, call| world.position(call.get("id")?).map(Reply::position)),
    ("move", |world, call| world.move_to(call.get("id")?, call.position()?).map(nothing)),
    ("move_many", |world, call| {
        let (ids, cells) = (call.list("ids")?, call.rows::<u16, 3>("cells")?);
        let cells = cells.as_chunks().0.iter().map(|&[x, y, layer]| position(x, y, layer));
        world.move_many(&ids, cells).map(nothing)
    }),
    ("set_transform", |world, call| {
        let (origin, cell_size) = ([call.get("x")?, call.get("y")?], call.get("cell_size")?);
        let y_north = call.get::<Option<bool>>("y_north")? == Some(true);
        world.set_transform(origin, cell_size, y_north).map(nothing)
    }),
    ("locate", |world, call| {
        world.locate([call.get("x")?, call.get("y")?], call.get("layer")?).map(Reply::position)
    }),
    ("locate_3d", |world, call| {
        world.locate_3d([call.get("x")?, call.get("y")?, call.get("z")?]).map(Reply::position)
    }),
    ("move_to_points", |world, call| {
        let (ids, points) = (call.list("ids")?, call.rows::<f64, 2>("points")?);
        world.move_to_points(&ids, points.as_chunks().0).map(nothing)
    }),
    ("move_to_points_3d", |world, call| {
        let (ids, points) = (call.list("ids")?, call.rows::<f64, 3>("points")?);
        world.move_to_points_3d(&ids, points.as_chunks().0).map(nothing)
    }),
    ("update", |world, _| world.update().map(nothing)),
    ("changes", |world, _| Ok(vec![changes(world.interest())])),
    ("sets", |world, _| {
        let mut sets = Sets::default();
        sets.fill(world.interest());
        let (watchers, sees) = (Reply::List(sets.watchers), Reply::lists(sets.sees));
        Ok(vec![Reply::Fields(vec![("watchers", watchers), ("sees", sees)])])
    }),
    ("sees", |world, call| Ok(vec![Reply::members(world.view(call.get("id")?)?.sees())])),
    ("entered", |world, call| Ok(vec![Reply::members(world.view(call.get("id")?)?.entered())])),
    ("left", |world, call| Ok(vec![Reply::members(world.view(call.get("id")?)?.left())])),
    ("watchers", |world, call| Ok(vec![Reply::members(world.watchers(call.get("id")?)?)])),
    ("inserted", |world, _| Ok(vec![Reply::members(world.interest().inserted())])),
    ("removed", |world, _| Ok(vec![Reply::members(world.interest().removed())])),
    ("moved", |world, _| Ok(vec![Reply::members(world.interest().moved())])),
    ("totals", |world, _| {
        let totals = world.interest().totals();
        Ok([totals.pairs, totals.enters, totals.leaves].map(Reply::Whole).into())
    }),
    ("why", |world, call| {
        let (watcher, target): (u64, u64) = (call.get("watcher")?, call.get("target")?);
        let reason = world.interest().why(watcher, target)?;
        Ok(vec![Reply::Flag(reason.sees()), Reply::text(reason)])
    }),
    ("within", |world, call| {
        let (interest, center, radius) = (world.interest(), call.position()?, call.get("radius")?);
        Ok(vec![Reply::List(interest.within(center, radius, channel(interest.map(), call)?)?)])
    }),
    ("route", |world, call| {
        Ok(match world.route(call.position()?, call.position()?)? {
            Some(route) => {
                let cells = route.cells().flat_map(coordinates).collect();
                vec![Reply::List(cells), Reply::Number(route.length())]
            }
            None => vec![Reply::Nil],
        })
    }),
    ("start_recording", |world, call| {
        let path: PathBuf = call.get("path")?;
        world.start_recording(&path, recorder(call)?).map(nothing)
    }),
    ("record", |world, call| world.record(call.get("tick")?).map(nothing)),
    ("finish_recording", |world, _| Ok(vec![Reply::Whole(world.finish_recording()?)])),
];

fn new(call: &mut Call) -> Result<Replies> {
    call.with_object(|object, call| {
        let options = call.options(&["threads", "cache_budget", "pair_limit"])?;
        let interest = match object {
            Object::Map(map, _) => Interest::new((**map).clone()),
            Object::Shared(shared) => shared.instance(),
            Object::World(_) => return Err(no_map()),
        };
        let options = Options {
            cache_budget: options.get("cache_budget")?,
            pair_limit: options.get("pair_limit")?,
            pool: options.get::<Option<usize>>("threads")?.map(Pool::new).transpose()?,
        };
        Ok(vec![Reply::object(Object::World(Box::new(World::new(interest, options))))])
    })
}

/// Also the finalizer of every object.
fn close(call: &mut Call) -> Result<Replies> {
    let Some(Object::World(mut world)) = call.take_object().map(|it| *it) else {
        return Ok(Vec::new());
    };
    match world.finish_recording() {
        Err(error) if error.kind() != ErrorKind::State => Err(error),
        _ => Ok(Vec::new()),
    }
}

fn changes(interest: &Interest) -> Reply {
    let mut changes = Changes::default();
    changes.fill(interest);
    Reply::Fields(vec![
        ("watchers", Reply::List(changes.watchers)),
        ("entered", Reply::lists(changes.entered)),
        ("left", Reply::lists(changes.left)),
    ])
}

fn recorder(call: &mut Call) -> Result<RecorderBuilder> {
    let options = call.options(&["name", "tick_rate", "compact", "lossless"])?;
    let builder = Recorder::builder().compact(options.flag("compact")?);
    let builder = builder.lossless(options.flag("lossless")?);
    let name = options.get::<Option<String>>("name")?;
    let tick_rate = options.get::<Option<f64>>("tick_rate")?;
    let builder = name.into_iter().fold(builder, RecorderBuilder::name);
    Ok(tick_rate.into_iter().fold(builder, RecorderBuilder::tick_rate))
}
