//! Where the keyframes are.

use super::v1::values::{End, decode, encode};
use crate::record::fault::Fault;

/// Past this many entries every other one is dropped, so memory does not grow with the run.
const MAX_ENTRIES: usize = 1 << 16;

/// The tick and offset of every keyframe, or in a very long file of every nth.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyframeIndex {
    entries: Vec<(u64, u64)>,
    keyframes: u64,
    halvings: u32,
}

impl KeyframeIndex {
    /// Takes no entry that would break the order.
    pub(crate) fn push(&mut self, tick: u64, offset: u64) {
        if self.entries.last().is_some_and(|&(last, at)| tick <= last || offset <= at) {
            return;
        }
        if self.entries.len() == MAX_ENTRIES {
            self.entries = self.entries.iter().step_by(2).copied().collect();
            self.halvings += 1;
        }
        if self.keyframes.trailing_zeros() >= self.halvings {
            self.entries.push((tick, offset));
        }
        self.keyframes += 1;
    }

    /// From the values of an end mark.
    pub(crate) fn from_bytes(mut values: &[u8]) -> Result<Self, Fault> {
        let (end, mut index) = (decode::<End>(&mut values)?, Self::default());
        end.index.into_iter().for_each(|(tick, offset)| index.push(tick, offset));
        Ok(index)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut values = Vec::new();
        encode(&End { index: self.entries.clone() }, &mut values);
        values
    }

    /// The last entry at or before `tick`.
    pub(crate) fn before(&self, tick: u64) -> Option<(u64, u64)> {
        self.entries[..self.entries.partition_point(|&(known, _)| known <= tick)].last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_index_thins_out_evenly() {
        let mut index = KeyframeIndex::default();
        (0..200_000).for_each(|keyframe| index.push(keyframe * 10, keyframe));
        assert_eq!(index.entries.len(), 50_000);
        assert_eq!(index.before(1_999_999), Some((1_999_960, 199_996)));
        assert_eq!(index.before(39), Some((0, 0)));
    }
}
