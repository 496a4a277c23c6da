//! The measured ticks, cut into seconds.
//!
//! A part of a second, scaled up, would make one busy tick look like twenty; left out, it could
//! hide the peak. So if ticks are left over, one more second ends on the last tick and overlaps
//! the one before. Only a run shorter than a second is scaled up.

/// A value for the seconds that follow each other, and one for the overlapping last.
pub(super) type Lanes<T> = [T; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Seconds {
    first: u64,
    last: u64,
    length: u64,
    tick_rate: f64,
}

impl Seconds {
    pub(super) fn new(first: u64, last: u64, tick_rate: f64) -> Self {
        let length = (tick_rate.round() as u64).clamp(1, (last - first).saturating_add(1));
        Self { first, last, length, tick_rate }
    }

    /// The first tick of each second that holds `tick`.
    pub(super) fn holding(&self, tick: u64) -> Lanes<Option<u64>> {
        let last_start = self.last - (self.length - 1);
        let start = tick.checked_sub(self.first).map(|since| tick - since % self.length);
        let has_left_overs = !(last_start - self.first).is_multiple_of(self.length);
        let overlapping = (has_left_overs && tick >= last_start).then_some(last_start);
        [start.filter(|&start| start <= last_start), overlapping]
    }

    pub(super) fn ends_on(&self, start: u64, tick: u64) -> bool {
        tick - start == self.length - 1
    }

    /// From the sum over one of these seconds to a rate.
    pub(super) fn rate(&self, sum: f64) -> f64 {
        self.mean_rate(sum, self.length)
    }

    pub(super) fn mean_rate(&self, sum: f64, ticks: u64) -> f64 {
        sum * self.tick_rate / ticks as f64
    }

    pub(super) fn is_measured(&self, tick: u64) -> bool {
        tick >= self.first
    }

    pub(super) fn ticks(&self) -> u64 {
        self.last - self.first + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_left_over_get_a_second_that_overlaps() {
        let holding = |last| {
            let seconds = Seconds::new(1, last, 3.0);
            (0..=last)
                .map(|tick| seconds.holding(tick).map(|it| it.unwrap_or(0)))
                .collect::<Vec<_>>()
        };
        assert_eq!(holding(6), [[0, 0], [1, 0], [1, 0], [1, 0], [4, 0], [4, 0], [4, 0]]);
        assert_eq!(holding(4), [[0, 0], [1, 0], [1, 2], [1, 2], [0, 2]]);
        assert_eq!(holding(2), [[0, 0], [1, 0], [1, 0]]);
    }

    #[test]
    fn rates_are_scaled_where_a_second_is_not_a_whole_number_of_ticks() {
        assert_eq!(Seconds::new(0, 4, 20.0).rate(100.0), 400.0);
        assert_eq!(Seconds::new(0, 99, 0.25).rate(100.0), 25.0);
        assert_eq!(Seconds::new(0, 99, 7.5).rate(80.0), 75.0);
    }
}
