//! What one tick may pile up. Each is counted before it takes memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::error::SimError;

#[derive(Clone, Copy)]
pub(super) enum Pile {
    Projectiles,
    Broadcasts,
    MessageBytes,
    Deliveries,
}

/// For each [`Pile`]. None stands for more than 2 GiB.
const LIMITS: [(u64, &str); 4] = [
    (1 << 23, "projectiles in the air"),
    (1 << 23, "broadcasts in one tick"),
    (1 << 30, "bytes of messages in one tick"),
    (1 << 28, "recipients of broadcasts in one tick"),
];

#[derive(Default)]
pub(super) struct Quotas([AtomicU64; LIMITS.len()]);

impl Quotas {
    /// Counts `amount` more. Once this is false, the tick will be refused.
    pub(super) fn admit(&self, pile: Pile, amount: usize) -> bool {
        let (amount, (limit, _)) = (amount as u64, LIMITS[pile as usize]);
        self.0[pile as usize].fetch_add(amount, Relaxed) + amount <= limit
    }

    pub(super) fn admit_broadcast(&self, message: &str) -> bool {
        self.admit(Pile::Broadcasts, 1) && self.admit(Pile::MessageBytes, message.len())
    }

    pub(super) fn check(&self, tick: u64) -> Result<(), SimError> {
        let mut piles = self.0.iter().zip(LIMITS);
        let passed = piles.find(|(used, (limit, _))| used.load(Relaxed) > *limit);
        passed.map_or(Ok(()), |(_, (limit, what))| Err(SimError::TooMuch { what, limit, tick }))
    }
}
