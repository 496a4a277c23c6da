//! One watcher's results, wherever they are held.

use crate::interest::pass::{Stay, StoredSet};
use crate::interest::rows::Row;
use crate::interest::teams::Seat;

#[derive(Clone, Copy)]
pub(crate) enum Sets<'a> {
    Row(Row<'a>),
    Seat(Seat<'a>),
    /// It watches nothing, and has lost nothing.
    Empty,
}

impl<'a> Sets<'a> {
    #[inline(always)]
    pub(crate) fn sees(self) -> StoredSet<'a> {
        match self {
            Self::Row(row) => row.sees(),
            Self::Seat(seat) => seat.sees(),
            Self::Empty => StoredSet::EMPTY,
        }
    }

    #[inline(always)]
    pub(crate) fn entered(self) -> StoredSet<'a> {
        match self {
            Self::Row(row) => row.entered(),
            Self::Seat(seat) => seat.entered(),
            Self::Empty => StoredSet::EMPTY,
        }
    }

    #[inline(always)]
    pub(crate) fn left(self) -> StoredSet<'a> {
        match self {
            Self::Row(row) => row.left(),
            Self::Seat(seat) => seat.left(),
            Self::Empty => StoredSet::EMPTY,
        }
    }

    /// Those who may stay for further updates.
    #[inline]
    pub(crate) fn lingering(self) -> impl Iterator<Item = Stay> + use<'a> {
        let row = if let Self::Row(row) = self { Some(row) } else { None };
        let seat = if let Self::Seat(seat) = self { Some(seat) } else { None };
        row.into_iter().flat_map(Row::lingering).chain(seat.into_iter().flat_map(Seat::lingering))
    }
}
