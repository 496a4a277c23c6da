//! A language's wide numbers, checked into the engine's narrow ones.

use std::fmt::Display;

use layersim::Pos;

use crate::{Error, Result};

/// `value` as an unsigned `T`. `what` names it in the error.
#[inline]
pub fn whole<T: TryFrom<N>, N: Copy + Display>(what: &str, value: N) -> Result<T> {
    T::try_from(value).map_err(|_| {
        let most = u64::MAX >> (64 - 8 * size_of::<T>());
        Error::argument(format!("{what} is a whole number from 0 to {most}, which {value} is not"))
    })
}

/// The position `[x, y, layer]`, if some map could have it.
#[inline]
pub fn position<N: Copy + Display>(x: N, y: N, layer: N) -> Result<Pos>
where
    u16: TryFrom<N>,
    u8: TryFrom<N>,
{
    match (x.try_into(), y.try_into(), layer.try_into()) {
        (Ok(x), Ok(y), Ok(layer)) => Ok(Pos::new(x, y, layer)),
        _ => Err(off_every_map(x, y, layer)),
    }
}

#[cold]
fn off_every_map<N: Display>(x: N, y: N, layer: N) -> Error {
    Error::argument(format!("[{x}, {y}, {layer}] is off the map"))
}
