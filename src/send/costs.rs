//! What messages cost, and the rule that each must fit every budget.

use std::collections::BTreeMap;

use super::SendError;
use crate::{Handle, Interest};

/// The bytes of each kind of message, and of a packet's overhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Costs {
    pub(super) enter: u16,
    pub(super) update: u16,
    pub(super) leave: u16,
    pub(super) packet: u16,
}

impl Costs {
    /// Messages of these sizes, in packets with no overhead.
    pub const fn new(enter: u16, update: u16, leave: u16) -> Self {
        Self { enter, update, leave, packet: 0 }
    }

    /// What a packet takes beside its messages. A tick with no message has no packet.
    pub const fn with_packet(self, packet: u16) -> Self {
        Self { packet, ..self }
    }
}

/// How often each value is in use.
#[derive(Default)]
struct Tally(BTreeMap<u32, usize>);

impl Tally {
    /// 0 is not counted: no such message is too large, and such a budget is a pause.
    fn replace(&mut self, old: u32, new: u32) {
        if new > 0 {
            *self.0.entry(new).or_default() += 1;
        }
        if let Some(count) = self.0.get_mut(&old) {
            *count -= 1;
            if *count == 0 {
                self.0.remove(&old);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct OwnCosts {
    handle: Handle,
    enter: u16,
    update: u16,
}

impl OwnCosts {
    const NONE: Self = Self { handle: Handle::NOBODY, enter: 0, update: 0 };

    fn largest(self) -> u32 {
        self.enter.max(self.update).into()
    }
}

/// All costs and budgets in use. It admits none that would let a message outgrow a budget.
pub(super) struct Prices {
    pub usual: Costs,
    /// By the index of a handle.
    own: Vec<OwnCosts>,
    messages: Tally,
    budgets: Tally,
}

impl Prices {
    pub(super) fn new(usual: Costs) -> Self {
        let mut messages = Tally::default();
        messages.replace(0, usual.enter.max(usual.update).max(usual.leave).into());
        Self { usual, own: Vec::new(), messages, budgets: Tally::default() }
    }

    /// The entity's enter and update.
    #[inline]
    pub(super) fn of(&self, handle: Handle) -> (u16, u16) {
        let own = self.own.get(handle.index()).filter(|own| own.handle == handle);
        own.map_or((self.usual.enter, self.usual.update), |own| (own.enter, own.update))
    }

    pub(super) fn set(&mut self, handle: Handle, enter: u16, update: u16) -> Result<(), SendError> {
        let own = OwnCosts { handle, enter, update };
        self.check(own.largest(), self.budgets.0.keys().next().copied().unwrap_or(0))?;
        self.own.resize(self.own.len().max(handle.index() + 1), OwnCosts::NONE);
        let old = std::mem::replace(&mut self.own[handle.index()], own);
        self.messages.replace(old.largest(), own.largest());
        Ok(())
    }

    /// A client that is not there counts as having a budget of 0.
    pub(super) fn replace_budget(&mut self, old: u32, new: u32) -> Result<(), SendError> {
        self.check(self.messages.0.keys().next_back().copied().unwrap_or(0), new)?;
        self.budgets.replace(old, new);
        Ok(())
    }

    fn check(&self, message: u32, budget: u32) -> Result<(), SendError> {
        let bytes = message + u32::from(self.usual.packet);
        if budget == 0 || bytes <= budget {
            Ok(())
        } else {
            Err(SendError::NeverFits { bytes, budget })
        }
    }

    /// The removed hold up no budget.
    pub(super) fn forget_removed(&mut self, interest: &Interest) {
        for own in self.own.iter_mut().filter(|own| own.handle != Handle::NOBODY) {
            if interest.living(own.handle).is_none() && interest.view(own.handle).is_none() {
                self.messages.replace(std::mem::replace(own, OwnCosts::NONE).largest(), 0);
            }
        }
    }
}
