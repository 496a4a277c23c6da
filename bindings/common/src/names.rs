//! The engine's values by the names that scenario files give them.

use layersim::import::LoadedMap;
use layersim::send::Delivery;
use layersim::{Cell, Channel, CrossLayer, Direction, Map, Pin, Pos, for_bindings};

pub use for_bindings::CELLS;

use crate::{Error, Result};

/// The value that goes by `name`. `what` is the sort of thing, for the error.
pub fn choose<'a, T>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'a str, T)> + Clone,
) -> Result<T> {
    if let Some((_, value)) = choices.clone().into_iter().find(|choice| choice.0 == name) {
        return Ok(value);
    }
    let known: Vec<&str> = choices.into_iter().map(|choice| choice.0).collect();
    let advice = match for_bindings::nearest(name, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".into(),
        None => format!("the choices are `{}`", known.join("`, `")),
    };
    Err(Error::argument(format!("no {what} is called `{name}`: {advice}")))
}

/// One of [`CELLS`].
pub fn cell(name: &str) -> Result<Cell> {
    choose("cell", name, CELLS)
}

/// `sight`, `projectile`, `sound`, or one that was added to the map.
pub fn channel(map: &Map, name: &str) -> Result<Channel> {
    let all = || Vec::from_iter(map.channels().map(|(channel, name)| (name, channel)));
    map.channel(name).map_or_else(|| choose("channel", name, all()), Ok)
}

/// `top-down`, `roofed`, `isolated` or `ray`.
pub fn cross_layer(name: &str) -> Result<CrossLayer> {
    use CrossLayer::{Isolated, Ray, Roofed, TopDown};
    let rules = [("top-down", TopDown), ("roofed", Roofed), ("isolated", Isolated), ("ray", Ray)];
    choose("cross-layer rule", name, rules)
}

/// `north`, `east`, `south` or `west`.
pub fn direction(name: &str) -> Result<Direction> {
    choose("direction", name, ["north", "east", "south", "west"].into_iter().zip(Direction::ALL))
}

/// `always`, `never` or `allow`.
pub fn pin(name: &str) -> Result<Pin> {
    choose("pin", name, [("always", Pin::Always), ("never", Pin::Never), ("allow", Pin::Allow)])
}

/// `reliable` or `reported`.
pub fn delivery(name: &str) -> Result<Delivery> {
    choose("delivery", name, [("reliable", Delivery::Reliable), ("reported", Delivery::Reported)])
}

/// The cell that stands for one of a map's named places.
pub fn place(loaded: &LoadedMap, name: &str) -> Result<Pos> {
    Ok(choose("place", name, Vec::from_iter(loaded.places.iter()))?.position(&loaded.map))
}
