//! When things are due. Both types answer for any tick, so a restored run needs no history.

/// The ticks `first`, `first + every`, and so on up to `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub first: u64,
    pub last: u64,
    pub every: u64,
}

impl Timing {
    pub(super) fn span(first: u64, last: u64) -> Self {
        Self { first, last, every: 1 }
    }

    /// The first of its ticks that is not before `tick`.
    pub(crate) fn next_from(&self, tick: u64) -> Option<u64> {
        let rounds = tick.saturating_sub(self.first).div_ceil(self.every);
        let next = self.first.checked_add(rounds.checked_mul(self.every)?)?;
        (next <= self.last).then_some(next)
    }

    /// How many of its ticks came before `tick`, which is one of them.
    pub(crate) fn rounds_before(&self, tick: u64) -> u64 {
        (tick - self.first) / self.every
    }
}

/// With rates below 2^32 thousandths, this keeps every product within 128 bits.
pub(super) const MAX_ARRIVAL_TICKS: u64 = 1_000_000_000;

/// `count` entities over some ticks, at a rate that changes in a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrivals {
    pub timing: Timing,
    pub count: u64,
    /// Thousandths a tick, on the first and the last tick. Only their ratio counts once `count`
    /// has been scaled.
    rates: (u32, u32),
    /// The sum of the rates at which all have arrived.
    whole: u64,
}

impl Arrivals {
    pub(super) fn evenly(timing: Timing, count: u64) -> Self {
        Self::shaped(timing, count, (1, 1))
    }

    pub(super) fn shaped(timing: Timing, count: u64, rates: (u32, u32)) -> Self {
        let shape = Self { timing, count, rates, whole: 0 };
        Self { whole: shape.sum_of_rates(shape.ticks()), ..shape }
    }

    /// As many as the rates give in that time, but at most `most`.
    pub(super) fn at_rates(timing: Timing, rates: (u32, u32), most: u64) -> Self {
        let count = Self::shaped(timing, 0, rates).whole.div_ceil(1000).min(most);
        Self { timing, count, rates, whole: count * 1000 }
    }

    /// The same shape with another total.
    pub(super) fn scaled(self, count: u64) -> Self {
        Self { count, whole: self.whole.min(self.sum_of_rates(self.ticks())), ..self }
    }

    /// How many arrive on `tick`, which is one of its ticks.
    pub(crate) fn on(&self, tick: u64) -> u64 {
        let before = tick - self.timing.first;
        self.after(before + 1) - self.after(before)
    }

    fn ticks(&self) -> u64 {
        self.timing.last - self.timing.first + 1
    }

    fn after(&self, ticks: u64) -> u64 {
        let share = u128::from(self.sum_of_rates(ticks).min(self.whole));
        (u128::from(self.count) * share).div_ceil(self.whole.max(1).into()) as u64
    }

    fn sum_of_rates(&self, ticks: u64) -> u64 {
        let (first, last) = (i128::from(self.rates.0), i128::from(self.rates.1));
        let (ticks, gaps) = (i128::from(ticks), i128::from(self.ticks() - 1).max(1));
        (ticks * first + ((last - first) * ticks * (ticks - 1)).div_euclid(2 * gaps)) as u64
    }
}
