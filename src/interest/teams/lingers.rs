//! The `linger` that the readers of a team's set have in common, which is then counted down once.

use super::union::Union;
use crate::interest::Handle;
use crate::interest::pass::Stay;

#[derive(Clone, Default)]
pub(super) struct Lingers {
    pub(super) length: u32,
    /// The set starts with this many whom the last update gave it, if they can linger.
    given: usize,
    /// The others who may stay for further updates.
    counting: Vec<Stay>,
}

impl Lingers {
    pub(super) fn new(length: u32) -> Self {
        Self { length, ..Self::default() }
    }

    /// How many may stay for further updates.
    pub(super) fn count(&self) -> usize {
        self.given + self.counting.len()
    }

    /// Those, given the `set`.
    pub(super) fn stays<'a>(&'a self, set: &'a [Handle]) -> impl Iterator<Item = Stay> + use<'a> {
        let given = set[..self.given].iter().map(|&other| (other, self.length));
        given.chain(self.counting.iter().copied())
    }

    /// Adds those who linger to a `union` that has what the team gives.
    pub(super) fn add_to(&mut self, union: &mut Union<'_>, is_shown: impl Fn(Handle) -> bool) {
        if self.length == 0 {
            return;
        }
        let given = std::mem::replace(&mut self.given, union.len());
        let lost = union.last_set()[..given].iter().filter(|&&other| !union.is_in(other));
        self.counting.extend(lost.map(|&other| (other, self.length)));
        self.counting.retain_mut(|(other, left)| {
            let stays = !union.is_in(*other) && is_shown(*other);
            if stays {
                union.add(*other);
                *left -= 1;
            }
            stays && *left > 0
        });
    }
}
