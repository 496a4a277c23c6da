//! Carrying a watcher's last set to its new group or team, so that enters and leaves are told
//! against it.

use rayon::prelude::*;

use super::RowAddress;
use crate::interest::Handle;

/// The transfers in a parcel, which one thread packs.
const PARCEL: usize = 256;

/// Where a watcher's set is.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Group(RowAddress),
    /// The set that a team shares.
    Seat(RowAddress),
    /// A row of its own in a team.
    TeamRow(RowAddress),
}

#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub(crate) handle: Handle,
    pub(crate) from: Option<Holder>,
    pub(crate) keeps_lingers: bool,
}

/// A watcher that a group or team is about to take in.
#[derive(Clone, Copy)]
pub(crate) struct Joiner {
    pub(crate) handle: Handle,
    /// The number of its transfer, if it has had a set.
    pub(crate) transfer: Option<u32>,
}

/// Someone who lingers, and the number of updates for which it may yet stay, which is not 0.
pub(crate) type Stay = (Handle, u32);

/// What a watcher brings along, in any order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Past<'a> {
    pub(crate) sees: &'a [Handle],
    pub(crate) lingering: &'a [Stay],
}

#[derive(Clone, Default)]
pub(crate) struct Parcel {
    pub(crate) sees: Vec<Handle>,
    pub(crate) lingering: Vec<Stay>,
    /// Where each transfer starts in the two lists, and where the last one ends.
    starts: Vec<[usize; 2]>,
}

#[derive(Clone, Default)]
pub(crate) struct Transfers {
    transfers: Vec<Transfer>,
    parcels: Vec<Parcel>,
}

impl Transfers {
    pub(crate) fn clear(&mut self) {
        self.transfers.clear();
        // What a crowd once needed is not held on to.
        self.parcels.retain(|it| it.sees.capacity() + it.lingering.capacity() < 1024 * PARCEL);
    }

    #[inline]
    pub(crate) fn add(&mut self, transfer: Transfer) -> u32 {
        self.transfers.push(transfer);
        self.transfers.len() as u32 - 1
    }

    pub(crate) fn all(&self) -> &[Transfer] {
        &self.transfers
    }

    /// Has `write` append the past of each transfer to a parcel.
    pub(crate) fn pack(&mut self, write: impl Fn(Transfer, &mut Parcel) + Sync) {
        self.parcels.resize_with(self.transfers.len().div_ceil(PARCEL), Parcel::default);
        let parcels = self.parcels.par_iter_mut().zip(self.transfers.par_chunks(PARCEL));
        parcels.with_min_len(2).for_each(|(parcel, transfers)| {
            parcel.sees.clear();
            parcel.lingering.clear();
            parcel.starts.clear();
            parcel.starts.push([0, 0]);
            for &transfer in transfers {
                write(transfer, parcel);
                parcel.starts.push([parcel.sees.len(), parcel.lingering.len()]);
            }
        });
    }

    #[inline]
    pub(crate) fn past(&self, joiner: Joiner) -> Past<'_> {
        joiner.transfer.map_or_else(Past::default, |number| {
            let (parcel, within) =
                (&self.parcels[number as usize / PARCEL], number as usize % PARCEL);
            let (start, end) = (parcel.starts[within], parcel.starts[within + 1]);
            Past {
                sees: &parcel.sees[start[0]..end[0]],
                lingering: &parcel.lingering[start[1]..end[1]],
            }
        })
    }
}
