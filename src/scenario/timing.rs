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

/// With rates below 2^32 thousandths, twice this keeps every product within 128 bits.
pub(super) const MAX_ARRIVAL_TICKS: u64 = 1_000_000_000;

/// What a spawn says of its arrivals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrivalKeys {
    pub(super) first: u64,
    /// `None` is the end of the run.
    pub(super) last: Option<u64>,
    pub(super) count: Option<u64>,
    /// Thousandths a tick, on the first and the last tick.
    pub(super) rates: Option<(u32, u32)>,
}

impl ArrivalKeys {
    /// Whether a longer run brings more of them.
    pub(super) fn is_endless(&self) -> bool {
        self.last.is_none() && self.count.is_none()
    }

    /// The arrivals in a run that ends on tick `end`, which is not before `first`.
    pub(super) fn arrivals(&self, end: u64) -> Arrivals {
        let ramp_ticks =
            self.last.unwrap_or(end).saturating_sub(self.first).min(MAX_ARRIVAL_TICKS - 1) + 1;
        let timing = Timing::span(self.first, self.first + (ramp_ticks - 1));
        let rates = self.rates.unwrap_or((1, 1));
        let shape = Arrivals { timing, count: 0, rates, whole: 0, ramp_ticks, paused_ticks: 0 };
        let sum = shape.sum_of_rates(ramp_ticks);
        if self.rates.is_none() {
            return Arrivals { count: self.count.unwrap_or(1), whole: sum, ..shape };
        }
        let count = sum.div_ceil(1000).min(self.count.unwrap_or(u64::MAX));
        Arrivals { count, whole: count * 1000, ..shape }
    }
}

/// `count` entities over `ramp_ticks`, at a rate that changes in a straight line. If `timing` is
/// longer, more follow at the last rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrivals {
    pub timing: Timing,
    pub count: u64,
    /// Thousandths a tick, on the ramp's first and last tick. Only their ratio counts once `count`
    /// has been scaled.
    rates: (u32, u32),
    /// The sum of the rates at which `count` have arrived.
    whole: u64,
    ramp_ticks: u64,
    /// Ticks after the ramp on which nobody arrives, as a recording has it.
    paused_ticks: u64,
}

impl Arrivals {
    /// The same shape with another `count`.
    pub(super) fn scaled(self, count: u64) -> Self {
        Self { count, whole: self.whole.min(self.sum_of_rates(self.ramp_ticks)), ..self }
    }

    /// The same up to tick `after`, and going on from there to tick `last`.
    pub(super) fn prolonged(self, after: u64, last: u64) -> Self {
        let paused_ticks = self.paused_ticks.saturating_add(after.saturating_sub(self.timing.last));
        Self { timing: Timing { last, ..self.timing }, paused_ticks, ..self }
    }

    /// How many arrive on `tick`, which is one of its ticks.
    pub(crate) fn on(&self, tick: u64) -> u64 {
        let before = tick - self.timing.first;
        self.after(before.saturating_add(1)) - self.after(before)
    }

    pub(super) fn total(&self) -> u64 {
        self.after((self.timing.last - self.timing.first).saturating_add(1))
    }

    fn after(&self, ticks: u64) -> u64 {
        let ramp = self.sum_of_rates(ticks.min(self.ramp_ticks));
        let later = ticks.saturating_sub(self.ramp_ticks).saturating_sub(self.paused_ticks);
        let share = match later.min(MAX_ARRIVAL_TICKS) {
            0 => ramp.min(self.whole),
            later => ramp + later * u64::from(self.rates.1),
        };
        let arrived =
            (u128::from(self.count) * u128::from(share)).div_ceil(self.whole.max(1).into());
        arrived.try_into().unwrap_or(u64::MAX)
    }

    fn sum_of_rates(&self, ticks: u64) -> u64 {
        let (first, last) = (i128::from(self.rates.0), i128::from(self.rates.1));
        let (ticks, gaps) = (i128::from(ticks), i128::from(self.ramp_ticks - 1).max(1));
        (ticks * first + ((last - first) * ticks * (ticks - 1)).div_euclid(2 * gaps)) as u64
    }
}
