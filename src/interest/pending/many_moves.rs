//! Moving many entities on many threads. Each thread is given a range of handle indexes, so the
//! moves of one entity keep their order.

use rayon::prelude::*;

use super::{Census, PendingEntities};
use crate::interest::sorted::Sorted;
use crate::interest::{Handle, InterestError};
use crate::map::Pos;

/// The moves that one thread checks, and the handle indexes that one thread writes.
const STRETCH: usize = 8192;

/// Moves that have been checked, by stretch of the list and then of handle indexes.
pub(crate) struct ManyMoves(Vec<Sorted<(Handle, Pos)>>);

impl ManyMoves {
    /// Sorting the moves takes about twice as long as making them.
    pub(crate) fn pay(moves: usize, threads: usize) -> bool {
        moves >= 4 * STRETCH && threads >= 4
    }

    /// Gives the first error of `check`, if it has any.
    pub(crate) fn new<K: Copy + Sync>(
        (who, to): (&[K], &[Pos]),
        indexes: usize,
        check: impl Fn(K, Pos) -> Result<Handle, InterestError> + Sync,
    ) -> Result<Self, InterestError> {
        let stretches = (who.par_chunks(STRETCH), to.par_chunks(STRETCH)).into_par_iter();
        let sorted = stretches.map(|(who, to)| {
            let checked = who.iter().zip(to).map(|(&who, &pos)| check(who, pos));
            let handles: Vec<Handle> = checked.collect::<Result<_, _>>()?;
            let moves = handles.iter().zip(to).map(|(&it, &pos)| (it.index() / STRETCH, (it, pos)));
            Ok(Sorted::new(indexes.div_ceil(STRETCH), moves.rev()))
        });
        sorted.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn make(&self, pending: &mut PendingEntities, census: &mut Census) {
        let (entities, moved) = pending.places_mut();
        let stretches = (entities.par_chunks_mut(STRETCH), moved.par_chunks_mut(STRETCH / 64));
        let travels = stretches.into_par_iter().enumerate().map(|(number, (entities, moved))| {
            let mut travels = Vec::new();
            for &(handle, to) in self.0.iter().flat_map(|moves| moves.of(number)) {
                let index = handle.index() % STRETCH;
                let from = entities[index].replace_pos(to);
                moved[index / 64] |= u64::from(from != to) << (index % 64);
                travels.extend(Census::notices(from, to).then_some((from, to)));
            }
            travels
        });
        for (from, to) in travels.collect::<Vec<_>>().into_iter().flatten() {
            census.travel(from, to);
        }
    }
}
