//! Which frames an animation shows, and for how long, in the units that its format can store.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Gif,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Timing {
    pub(super) units_per_second: u16,
    /// Each frame's number in the film, and its delay.
    pub(super) frames: Vec<(usize, u16)>,
    /// Whether a frame is longer than the format can say.
    pub(crate) is_hurried: bool,
}

impl Timing {
    /// For `count` frames of `seconds` each. Rounding is carried over to the next frame, and those
    /// that would be too short are dropped.
    pub(crate) fn new(format: Format, count: usize, seconds: f64) -> Self {
        // Browsers play a frame of 10 ms or less at a crawl.
        let (units_per_second, shortest) =
            if format == Format::Png && seconds < 60.0 { (1000, 11) } else { (100, 2) };
        let (wanted, longest) = (seconds * f64::from(units_per_second), f64::from(u16::MAX - 1));
        let start = |frame: usize| (frame as f64 * wanted.min(longest)).round() as u64;
        let mut frames: Vec<(usize, u16)> = Vec::new();
        let mut shown = 0;
        for next in 1..=count {
            let delay = start(next) - start(shown);
            if delay >= shortest && (next == count || start(count) - start(next) >= shortest) {
                frames.push((std::mem::replace(&mut shown, next), delay as u16));
            }
        }
        if frames.is_empty() {
            frames.push((0, shortest as u16));
        }
        Self { units_per_second, frames, is_hurried: count > 1 && wanted > longest }
    }

    pub(crate) fn len(&self) -> usize {
        self.frames.len()
    }
}

#[cfg(test)]
mod tests {
    use super::{Format, Timing};

    #[test]
    fn an_animation_lasts_as_long_as_its_ticks_at_any_rate() {
        for (format, shortest) in [(Format::Gif, 20), (Format::Png, 11)] {
            for rate in [0.01, 0.7, 15.0, 30.0, 60.0, 64.0, 128.0, 1000.0, 3000.0] {
                let Timing { units_per_second, frames, .. } = Timing::new(format, 300, 1.0 / rate);
                let unit_ms = 1000.0 / f64::from(units_per_second);
                let mut now_ms = 0.0;
                for (frame, delay) in frames {
                    assert!((now_ms - frame as f64 * 1000.0 / rate).abs() <= unit_ms, "{rate}");
                    assert!(f64::from(delay) * unit_ms >= f64::from(shortest), "{rate}");
                    now_ms += f64::from(delay) * unit_ms;
                }
                assert!((now_ms - 300_000.0 / rate).abs() <= unit_ms, "{rate}");
            }
        }
    }
}
