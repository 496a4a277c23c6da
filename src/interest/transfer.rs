//! Carrying a watcher's last set to its new group or team, so that enters and leaves are told
//! against it.

use rayon::prelude::*;

use super::Handle;
use super::places::Place;

/// The transfers in a parcel, which one thread packs.
const PARCEL: usize = 256;

/// Where a watcher's set is.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Group(Place),
    Team(Place),
}

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) handle: Handle,
    pub(super) from: Option<Holder>,
    pub(super) keeps_lingers: bool,
}

/// A watcher that a group or team is about to take in.
#[derive(Clone, Copy)]
pub(super) struct Joiner {
    pub(super) handle: Handle,
    /// The number of its transfer, if it has had a set.
    pub(super) transfer: Option<u32>,
}

/// What a watcher brings along, as raw handles in any order.
#[derive(Clone, Copy, Default)]
pub(super) struct Past<'a> {
    pub(super) sees: &'a [u32],
    /// Each with the number of updates for which it may yet stay, which is not 0.
    pub(super) lingering: &'a [(u32, u32)],
}

#[derive(Clone, Default)]
pub(super) struct Parcel {
    pub(super) sees: Vec<u32>,
    pub(super) lingering: Vec<(u32, u32)>,
    /// Where each transfer starts in the two lists, and where the last one ends.
    starts: Vec<[usize; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct Transfers {
    transfers: Vec<Transfer>,
    parcels: Vec<Parcel>,
}

impl Transfers {
    pub(super) fn clear(&mut self) {
        self.transfers.clear();
    }

    #[inline]
    pub(super) fn add(&mut self, transfer: Transfer) -> u32 {
        self.transfers.push(transfer);
        self.transfers.len() as u32 - 1
    }

    /// Has `write` append the past of each transfer to a parcel.
    pub(super) fn pack(&mut self, write: impl Fn(Transfer, &mut Parcel) + Sync) {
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
    pub(super) fn past(&self, joiner: Joiner) -> Past<'_> {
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
