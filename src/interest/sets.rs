//! One watcher's results, wherever they are held.

use super::groups::Row;
use super::piece::Piece;
use super::teams::Seat;

#[derive(Clone, Copy)]
pub(super) enum Sets<'a> {
    Row(Row<'a>),
    Seat(Seat<'a>),
    /// It watches nothing, and has lost nothing.
    Empty,
}

impl<'a> Sets<'a> {
    #[inline(always)]
    pub(super) fn sees(self) -> Piece<'a> {
        match self {
            Self::Row(row) => row.sees(),
            Self::Seat(seat) => seat.sees(),
            Self::Empty => Piece::EMPTY,
        }
    }

    #[inline(always)]
    pub(super) fn entered(self) -> Piece<'a> {
        match self {
            Self::Row(row) => row.entered(),
            Self::Seat(seat) => seat.entered(),
            Self::Empty => Piece::EMPTY,
        }
    }

    #[inline(always)]
    pub(super) fn left(self) -> Piece<'a> {
        match self {
            Self::Row(row) => row.left(),
            Self::Seat(seat) => seat.left(),
            Self::Empty => Piece::EMPTY,
        }
    }

    /// Appends those who may stay for further updates, with the number of those.
    #[inline]
    pub(super) fn append_lingering(self, list: &mut Vec<(u32, u32)>) {
        match self {
            Self::Row(row) => row.append_lingering(list),
            Self::Seat(seat) => list.extend_from_slice(seat.lingering()),
            Self::Empty => {}
        }
    }
}
