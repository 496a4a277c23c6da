//! Quantities as people write and read them.

use indicatif::HumanCount;

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Milliseconds,
    Bytes,
    BytesPerSecond,
    /// 1 is the whole.
    Share,
    Count,
}

/// A suffix, and the fraction that it multiplies by. Dividing last keeps `7%` equal to `0.07`.
type Suffix = (&'static str, f64, f64);

const TIMES: &[Suffix] = &[
    ("ms", 1.0, 1.0),
    ("s", 1e3, 1.0),
    ("us", 1.0, 1e3),
    ("µs", 1.0, 1e3),
    ("μs", 1.0, 1e3),
    ("ns", 1.0, 1e6),
];
const SIZES: &[Suffix] = &[
    ("B", 1.0, 1.0),
    ("kB", 1e3, 1.0),
    ("KB", 1e3, 1.0),
    ("MB", 1e6, 1.0),
    ("GB", 1e9, 1.0),
    ("KiB", 1024.0, 1.0),
    ("MiB", 1_048_576.0, 1.0),
    ("GiB", 1_073_741_824.0, 1.0),
    ("kbit", 1e3, 8.0),
    ("Mbit", 1e6, 8.0),
    ("Gbit", 1e9, 8.0),
];
const SHARES: &[Suffix] = &[("%", 1.0, 100.0)];
const COUNTS: &[Suffix] = &[("k", 1e3, 1.0), ("K", 1e3, 1.0), ("M", 1e6, 1.0)];

impl Unit {
    /// Reads a number that is not negative. Without a suffix, it is in this unit.
    pub(super) fn parse(self, text: &str) -> Result<f64, String> {
        let text = text.trim();
        let (suffixes, example) = match self {
            Self::Milliseconds => (TIMES, "a time, such as 50ms, 0.5s or 800us"),
            Self::Bytes => (SIZES, "a size, such as 900B, 64kB or 2GiB"),
            Self::BytesPerSecond => (SIZES, "a rate, such as 900B/s, 20kB/s or 100Mbit/s"),
            Self::Share => (SHARES, "a share, such as 5% or 0.05"),
            Self::Count => (COUNTS, "a number, such as 2500, 0.5 or 10k"),
        };
        let is_numeral = |symbol: char| symbol.is_ascii_digit() || matches!(symbol, '.' | '_');
        let (digits, suffix) = text.split_at(text.find(|it| !is_numeral(it)).unwrap_or(text.len()));
        let suffix = match suffix.trim_start() {
            suffix if self == Self::BytesPerSecond => suffix.strip_suffix("/s").unwrap_or(suffix),
            suffix => suffix,
        };
        let number = digits.replace('_', "").parse::<f64>().ok();
        let value = number.and_then(|number| match suffix {
            // A bare 5 is more likely to be 5% than five times the whole.
            "" => (self != Self::Share || number <= 1.0).then_some(number),
            _ => suffixes.iter().find(|it| it.0 == suffix).map(|it| number * it.1 / it.2),
        });
        value.filter(|value| value.is_finite()).ok_or_else(|| format!("`{text}` is not {example}"))
    }

    /// About three digits, with the suffix that suits them.
    pub(crate) fn show(self, value: f64) -> String {
        match self {
            Self::Milliseconds if value == 0.0 => "0 ms".into(),
            Self::Milliseconds if value < 0.9995 => format!("{} µs", digits(value * 1e3)),
            Self::Milliseconds if value < 999.5 => format!("{} ms", digits(value)),
            Self::Milliseconds => format!("{} s", digits(value / 1e3)),
            Self::Bytes => {
                let suffixes = ["B", "kB", "MB", "GB", "TB", "PB"];
                let power = (0..5).find(|&power| value < 999.5 * 1e3f64.powi(power)).unwrap_or(5);
                format!("{} {}", digits(value / 1e3f64.powi(power)), suffixes[power as usize])
            }
            Self::BytesPerSecond => Self::Bytes.show(value) + "/s",
            // Rounded up to the whole, it would say that nothing is left.
            Self::Share if (0.9995..1.0).contains(&value) => ">99.9%".into(),
            Self::Share => format!("{}%", trimmed(value * 100.0, 1)),
            Self::Count => digits(value),
        }
    }

    /// Its name in a CSV file.
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Milliseconds => "ms",
            Self::Bytes => "B",
            Self::BytesPerSecond => "B/s",
            Self::Share => "share",
            Self::Count => "",
        }
    }
}

fn digits(value: f64) -> String {
    match value {
        99.95.. => count(value.round() as u64),
        9.995.. => trimmed(value, 1),
        _ => trimmed(value, 2),
    }
}

fn trimmed(value: f64, decimals: usize) -> String {
    match format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        text => text.into(),
    }
}

pub(crate) fn count(value: u64) -> String {
    HumanCount(value).to_string()
}

/// "1 run", "2 runs".
pub(crate) fn counted(value: u64, noun: &str) -> String {
    match (value, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "entity") => format!("{} entities", count(value)),
        (_, "search") => format!("{} searches", count(value)),
        _ => format!("{} {noun}s", count(value)),
    }
}

pub(super) fn millis(nanoseconds: f64) -> f64 {
    nanoseconds.round() / 1e6
}

/// Reads a tick's budget, in nanoseconds.
pub(crate) fn parse_budget(text: &str) -> Result<u64, String> {
    let time = Unit::Milliseconds.parse(text)?;
    match (time * 1e6).round() as u64 {
        0 => Err("a budget must be more than 0".into()),
        _ if !text.trim().ends_with('s') => Err(format!("a budget needs its unit: {time}ms")),
        nanoseconds => Ok(nanoseconds),
    }
}

/// Reads `10%` or `0.1`.
pub(crate) fn parse_share(text: &str) -> Result<f64, String> {
    Unit::Share.parse(text)
}

/// Reads a population: `5000`, `5_000` or `5k`.
pub(crate) fn parse_population(text: &str) -> Result<u64, String> {
    let number = Unit::Count.parse(text)?;
    // Without a suffix, `5.000` may be five thousand.
    let has_bare_point = text.contains('.') && !text.trim().ends_with(['k', 'K', 'M']);
    if has_bare_point || (number - number.round()).abs() > 1e-6 {
        return Err(format!("`{text}` is not a whole number, such as 2500 or 2.5k"));
    }
    Ok(number.round() as u64)
}

#[cfg(test)]
mod tests {
    use super::Unit::*;
    use super::*;

    #[test]
    fn suffixes_convert() {
        for (unit, text, value) in [
            (Milliseconds, "50", 50.0),
            (Milliseconds, " 0.5 s", 500.0),
            (Milliseconds, "800us", 0.8),
            (Bytes, "2GiB", 2_147_483_648.0),
            (BytesPerSecond, "20kB/s", 20_000.0),
            (BytesPerSecond, "100 Mbit", 12_500_000.0),
            (Share, "7%", 0.07),
            (Count, "1_500k", 1_500_000.0),
        ] {
            assert_eq!(unit.parse(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (unit, text) in [
            (Milliseconds, "5kB"),
            (Milliseconds, "1,5ms"),
            (Milliseconds, "-1"),
            (Milliseconds, "NaN"),
            (Milliseconds, ""),
            (Bytes, "5kB/s"),
            (BytesPerSecond, "5Mb"),
            (Share, "5"),
        ] {
            assert!(unit.parse(text).is_err(), "{text}");
        }
        assert!(parse_budget("50").is_err() && parse_budget("0ms").is_err());
        assert!(parse_population("5.000").is_err() && parse_population("1.0005k").is_err());
        assert_eq!((parse_budget("1.5ms"), parse_population("2.3k")), (Ok(1_500_000), Ok(2300)));
    }

    #[test]
    fn figures_show_three_digits() {
        for (unit, value, text) in [
            (Milliseconds, 0.0123, "12.3 µs"),
            (Milliseconds, 0.9999, "1 ms"),
            (Milliseconds, 100.0, "100 ms"),
            (Milliseconds, 2500.0, "2.5 s"),
            (Bytes, 999_900.0, "1 MB"),
            (BytesPerSecond, 0.0, "0 B/s"),
            (Share, -0.25, "-25%"),
            (Share, 0.99999, ">99.9%"),
            (Count, 12_345.6, "12,346"),
        ] {
            assert_eq!(unit.show(value), text);
        }
    }
}
