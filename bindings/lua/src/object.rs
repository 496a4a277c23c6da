//! What a userdata holds.

use layersim::SharedMap;
use layersim::import::Places;
use layersim_bindings::World;

pub enum Object {
    Map(Box<layersim::Map>, Places),
    Shared(SharedMap),
    World(Box<World>),
}

/// A userdata's memory: one pointer, for which Lua's alignment is enough. `None` once closed.
pub type Slot = Option<Box<Object>>;
