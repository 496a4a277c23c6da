//! Making maps, and the calls that a map and a world both take.

use std::path::PathBuf;

use layersim::import::{self, LoadedMap, Places};
use layersim::{Channel, Edit, Heights, Map, Pos, SharedMap, saved};
use layersim_bindings::{Error, Result, names};

use crate::call::Call;
use crate::object::Object;
use crate::value::{Replies, Reply};

pub type Function = (&'static str, fn(&mut Call) -> Result<Replies>);

pub const FUNCTIONS: &[Function] = &[
    ("new_map", |call| {
        let (width, height) = (call.get("width")?, call.get("height")?);
        let cell = call.get::<Option<String>>("cell")?;
        let mut map = Map::new(width, height)?;
        let cell = names::cell(cell.as_deref().unwrap_or("floor"))?;
        map.fill(Pos::new(0, 0, 1), width, height, cell)?;
        Ok(vec![object(map, Places::default())])
    }),
    ("load_map", |call| Ok(loaded(import::load(call.get::<PathBuf>("path")?)?))),
    ("map_from_toml", |call| Ok(loaded(import::from_toml(&call.get::<String>("text")?)?))),
    ("map_from_bytes", |call| {
        Ok(vec![object(saved::read(&call.get::<Vec<u8>>("bytes")?)?, Places::default())])
    }),
    ("to_bytes", |call| reading(call, |map, _| Ok(vec![Reply::Text(saved::write(map))]))),
    ("size", |call| {
        reading(call, |map, _| {
            Ok(Reply::position(Pos::new(map.width(), map.height(), map.top_layer())))
        })
    }),
    ("is_walkable", |call| {
        reading(call, |map, call| Ok(vec![Reply::Flag(map.cell(call.position()?).is_walkable())]))
    }),
    ("line", |call| {
        reading(call, |map, call| {
            let line = map.line(call.position()?, call.position()?, channel(map, call)?)?;
            let blocker = line.blocked_at().into_iter().flat_map(Reply::position);
            Ok([Reply::Flag(line.is_clear())].into_iter().chain(blocker).collect())
        })
    }),
    ("share", |call| {
        reading(call, |map, _| Ok(vec![Reply::object(Object::Shared(SharedMap::new(map.clone())))]))
    }),
    ("place", |call| {
        call.with_object(|object, call| {
            let Object::Map(map, places) = object else { return Err(no_map()) };
            let name: String = call.get("name")?;
            let place = names::choose("place", &name, Vec::from_iter(places.iter()))?;
            Ok(Reply::position(place.position(map)))
        })
    }),
    ("fill", |call| {
        building(call, |map, call| {
            let (at, width, height) = (call.position()?, call.get("width")?, call.get("height")?);
            Ok(map.fill(at, width, height, names::cell(&call.get::<String>("cell")?)?)?)
        })
    }),
    ("set_diagonal", |call| {
        building(call, |map, call| call.get("allowed").map(|allowed| map.set_diagonal(allowed)))
    }),
    ("set_cross_layer", |call| {
        building(call, |map, call| {
            let rule = names::cross_layer(&call.get::<String>("rule")?)?;
            map.set_cross_layer(channel(map, call)?, rule);
            Ok(())
        })
    }),
    ("set_cell", |call| {
        editing(call, |at, call| {
            Ok(Edit::Cell { at, cell: names::cell(&call.get::<String>("cell")?)? })
        })
    }),
    ("set_door", |call| editing(call, |at, call| Ok(Edit::Door { at, open: call.get("open")? }))),
    ("add_ramp", |call| {
        editing(call, |from, call| {
            Ok(Edit::Ramp { from, to: call.position()?, one_way: is_one_way(call)? })
        })
    }),
    ("add_portal", |call| {
        editing(call, |from, call| {
            Ok(Edit::Portal { from, to: call.position()?, one_way: is_one_way(call)? })
        })
    }),
    ("set_link", |call| {
        editing(call, |at, call| {
            let direction = names::direction(&call.get::<String>("direction")?)?;
            Ok(Edit::Link { at, direction, layer: call.get("to_layer")? })
        })
    }),
    ("set_heights", |call| {
        editing(call, |at, call| Ok(Edit::Heights { at, heights: heights(call)? }))
    }),
];

/// The next argument, or else sight.
pub fn channel(map: &Map, call: &mut Call) -> Result<Channel> {
    let name = call.get::<Option<String>>("channel")?;
    name.map_or(Ok(Channel::SIGHT), |name| names::channel(map, &name))
}

pub fn no_map() -> Error {
    Error::argument("this is no map")
}

fn object(map: Map, places: Places) -> Reply {
    Reply::object(Object::Map(Box::new(map), places))
}

/// The map, and its warnings if it has any.
fn loaded(LoadedMap { map, places, warnings, .. }: LoadedMap) -> Replies {
    let warnings = Vec::from_iter(warnings.iter().map(ToString::to_string));
    let warnings = if warnings.is_empty() { Reply::Nil } else { Reply::text(warnings.join("\n")) };
    vec![object(map, places), warnings]
}

fn reading(call: &mut Call, read: fn(&Map, &mut Call) -> Result<Replies>) -> Result<Replies> {
    call.with_object(|object, call| match object {
        Object::Map(map, _) => read(map, call),
        Object::World(world) => read(world.interest().map(), call),
        Object::Shared(_) => Err(no_map()),
    })
}

fn building(call: &mut Call, change: fn(&mut Map, &mut Call) -> Result<()>) -> Result<Replies> {
    call.with_object(|object, call| match object {
        Object::Map(map, _) => change(map, call).map(|()| Vec::new()),
        _ => Err(no_map()),
    })
}

fn editing(call: &mut Call, read: fn(Pos, &mut Call) -> Result<Edit>) -> Result<Replies> {
    call.with_object(|object, call| {
        let edit = read(call.position()?, call)?;
        match object {
            Object::Map(map, _) => map.edit(edit)?,
            Object::World(world) => world.edit(edit)?,
            Object::Shared(_) => return Err(no_map()),
        }
        Ok(Vec::new())
    })
}

fn is_one_way(call: &mut Call) -> Result<bool> {
    Ok(call.get::<Option<bool>>("one_way")? == Some(true))
}

fn heights(call: &mut Call) -> Result<Heights> {
    let options = call.options(&["floor", "raise", "depth", "height"])?;
    let given = |name| options.get::<Option<u16>>(name).map(IntoIterator::into_iter);
    let heights = given("floor")?.fold(Heights::default(), Heights::with_floor);
    let heights = given("raise")?.fold(heights, Heights::with_raise);
    let heights = given("depth")?.fold(heights, Heights::with_depth);
    Ok(given("height")?.fold(heights, Heights::with_height))
}
