//! The points of a sweep, and which shard runs which.

use std::fmt;
use std::str::FromStr;

use anyhow::{anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::input::same_name;
use crate::loadtest::subject::{Override, Variant};
use crate::loadtest::units::{count, parse_population};

const MAX_POINTS: usize = 100_000;

/// Every combination of these is a point. Points count from 0: the population changes the most
/// slowly and the seed the fastest, so that shards get like shares of the large ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    /// Empty if the scenario's stays.
    pub(super) populations: Vec<u64>,
    pub(super) settings: Vec<Choices>,
    pub(super) seeds: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Choices {
    pub key: String,
    pub values: Vec<String>,
}

impl Grid {
    /// From the flags' lists. Without seeds, `usual_seed` is the only one.
    pub(crate) fn new(
        populations: &[String],
        settings: &[Override],
        seeds: &[String],
        usual_seed: u64,
    ) -> anyhow::Result<Self> {
        let mut grid = Self { populations: Vec::new(), settings: Vec::new(), seeds: Vec::new() };
        for text in populations.iter().flat_map(|list| items(list)) {
            let is_cut = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
            ensure!(!is_cut, "--entities: a comma parts two numbers; write 10000, 10_000 or 10k");
            grid.populations
                .push(parse_population(text).map_err(|it| anyhow!("--entities: {it}"))?);
        }
        for text in seeds.iter().flat_map(|list| items(list)) {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            match (first.trim().parse::<u64>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last && grid.seeds.len() <= MAX_POINTS => {
                    grid.seeds.extend((first..=last).take(MAX_POINTS + 1));
                }
                (Ok(first), Ok(last)) if first <= last => {}
                _ => bail!("--seed: `{text}` is neither a seed nor a range, as in 7,9 or 1-5"),
            }
        }
        grid.seeds.extend(seeds.is_empty().then_some(usual_seed));
        for Override { key, value } in settings {
            let is_known = grid.settings.iter().any(|it| same_name(&it.key, key));
            ensure!(!is_known, "--set {key} is given twice; list its values in one: {key}=A,B");
            let values = items(value).into_iter().map(String::from).collect();
            grid.settings.push(Choices { key: key.clone(), values });
        }
        ensure!(
            grid.is_sound(),
            "the grid passes the limit of {} points",
            count(MAX_POINTS as u64)
        );
        once_each("--entities", &grid.populations)?;
        once_each("--seed", &grid.seeds)?;
        grid.settings
            .iter()
            .try_for_each(|it| once_each(&format!("--set {}", it.key), &it.values))?;
        Ok(grid)
    }

    pub(super) fn is_sound(&self) -> bool {
        (1..=MAX_POINTS).contains(&self.points())
    }

    pub(super) fn points(&self) -> usize {
        let sides = self.settings.iter().map(|it| it.values.len());
        sides.chain([self.populations.len().max(1)]).fold(self.seeds.len(), usize::saturating_mul)
    }

    pub(super) fn variant(&self, point: usize) -> Variant {
        let mut rest = point;
        let mut next = |choices: usize| {
            let chosen = rest % choices;
            rest /= choices;
            chosen
        };
        let seed = Some(self.seeds[next(self.seeds.len())]);
        let settings = self.settings.iter().rev().map(|Choices { key, values }| Override {
            key: key.clone(),
            value: values[next(values.len())].clone(),
        });
        let mut settings: Vec<_> = settings.collect();
        settings.reverse();
        Variant { seed, settings, population: self.populations.get(rest).copied() }
    }

    /// Each population and each value alone, which is enough to find those that are refused.
    pub(super) fn samples(&self) -> impl Iterator<Item = Variant> {
        let sizes = self
            .populations
            .iter()
            .map(|&it| Variant { population: Some(it), ..Variant::default() });
        let settings = self.settings.iter().flat_map(|Choices { key, values }| {
            values.iter().map(|value| vec![Override { key: key.clone(), value: value.clone() }])
        });
        sizes.chain(settings.map(|settings| Variant { settings, ..Variant::default() }))
    }

    /// The names and values that tell a point from the others.
    pub(super) fn coordinates(&self, point: usize) -> Vec<(String, String)> {
        let Variant { seed, population, settings } = self.variant(point);
        let number = |name: &str, value: Option<u64>| value.map(|it| (name.into(), it.to_string()));
        let settings = settings.into_iter().map(|Override { key, value }| (key, value));
        number("population", population)
            .into_iter()
            .chain(settings)
            .chain(number("seed", seed))
            .collect()
    }

    pub(super) fn describe(&self, point: usize) -> String {
        let parts =
            self.coordinates(point).into_iter().map(|(key, value)| format!("{key}={value}"));
        parts.collect::<Vec<_>>().join(" ")
    }
}

fn once_each<T: Ord + fmt::Display>(flag: &str, values: &[T]) -> anyhow::Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    match values.iter().find(|&value| !seen.insert(value)) {
        Some(value) => bail!("{flag} lists {value} twice"),
        None => Ok(()),
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn items(list: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0i32, None);
    let is_separator = |symbol: char| {
        match (quote, symbol) {
            (Some(open), _) => quote = (symbol != open).then_some(open),
            (None, '"' | '\'') => quote = Some(symbol),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) => return symbol == ',' && depth == 0,
        }
        false
    };
    list.split(is_separator).map(str::trim).collect()
}

/// SavedShard `index` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(super) index: usize,
    pub(super) of: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, of: 1 };

    pub(super) fn is_sound(self) -> bool {
        (1..=self.of).contains(&self.index) && self.of <= MAX_POINTS
    }

    pub(super) fn points(self, grid: &Grid) -> impl Iterator<Item = usize> + use<> {
        (self.index - 1..grid.points()).step_by(self.of)
    }

    pub(super) fn holds(self, point: usize, grid: &Grid) -> bool {
        point < grid.points() && point % self.of == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, of)| {
            Some(Self { index: index.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard.filter(|shard| shard.is_sound()).ok_or_else(|| {
            format!("write I/N, such as 2/3: I counts from 1 to N, and N is at most {MAX_POINTS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_in_a_value_do_not_part_it() {
        let parts = items(r#"idle, { goto = [1, 2] },"a,b""#);
        assert_eq!(parts, ["idle", "{ goto = [1, 2] }", r#""a,b""#]);
    }

    #[test]
    fn shards_share_out_every_point_once() {
        let settings = ["range=1,2,3".parse().unwrap(), "cap=4,5".parse().unwrap()];
        let grid = Grid::new(&["10,2k".into()], &settings, &["1-2,9".into()], 0).unwrap();
        assert_eq!(grid.describe(4), "population=10 range=1 cap=5 seed=2");
        assert_eq!(grid.describe(35), "population=2000 range=3 cap=5 seed=9");
        for of in [1, 5, 36, 50] {
            let points = (1..=of).flat_map(|index| Shard { index, of }.points(&grid));
            let mut points: Vec<_> = points.map(|point| grid.describe(point)).collect();
            assert_eq!(points.len(), 36);
            points.sort();
            points.dedup();
            assert_eq!(points.len(), 36);
        }
    }
}
