//! The tables of a search for the capacity.

use super::answer::measured;
use crate::loadtest::units::Unit::{Milliseconds, Share};
use crate::loadtest::units::{count, counted};
use crate::loadtest::{Search, Trial};
use crate::report::table::{INDENT, Table};

/// The cells of a bar on each side of the limit.
const HALF_BAR: usize = 8;

/// What stands for a long condition in a narrow column.
pub(super) fn mark(index: usize) -> String {
    format!("[{}]", index + 1)
}

/// The limits, the searches, and last every trial.
pub(super) fn tables(search: &Search, budget_ms: f64) -> Vec<Table> {
    let answers: Vec<_> = search.answers.iter().map(|&answer| count(answer)).collect();
    let noise = search.noise.map_or("not known after one search; try --runs 3".into(), |noise| {
        let searches = counted(answers.len() as u64, "search");
        format!("±{}: {searches} found {}", Share.show(noise), answers.join("; "))
    });
    let facts = Table::facts([("limited by", search.limited_by.clone()), ("noise", noise)]);
    vec![limits(search, budget_ms), facts, trials(search, budget_ms)]
}

/// The tick time and then each required metric.
fn figures(search: &Search, trial: &Trial) -> Vec<String> {
    let required = (0..search.required.len())
        .map(|index| trial.required.get(index).filter(|check| check.value.is_some()).map(measured));
    let figures = [trial.p99_ms.map(|time| Milliseconds.show(time))].into_iter().chain(required);
    figures.map(|figure| figure.unwrap_or("-".into())).collect()
}

/// Each limit at the capacity, and at the next population that did not fit.
fn limits(search: &Search, budget_ms: f64) -> Table {
    let capacity = search.capacity();
    let fitting = search.curve.iter().rfind(|it| it.population == capacity && it.fits);
    let failing = search.curve.iter().find(|it| it.population > capacity && !it.fits);
    let (mut table, trials) = (Table::new(1, &["limit"]), fitting.into_iter().chain(failing));
    table.add(&format!("tick_ms.p99 <= {}", Milliseconds.show(budget_ms)), []);
    for (index, threshold) in search.required.iter().enumerate() {
        table.add(&format!("{} {threshold}", mark(index)), []);
    }
    for trial in trials {
        table.header.push(format!("at {}", count(trial.population)));
        table.rows.iter_mut().zip(figures(search, trial)).for_each(|(row, it)| row.push(it));
    }
    table
}

fn trials(search: &Search, budget_ms: f64) -> Table {
    let mut table = Table::new(0, &["population", "tick p50", "tick p99"]);
    table.header.extend((0..search.required.len()).map(mark));
    let bar = format!("{:^1$}", "tightest limit", 2 * HALF_BAR + 1);
    table.header.extend(["fits".into(), bar.clone()]);
    for trial in &search.curve {
        let fits = match trial.limit {
            Some(_) => "limit",
            None if trial.fits => "yes",
            None => "no",
        };
        let filled = trial.load(budget_ms).map_or(0, |it| (it * HALF_BAR as f64).ceil() as usize);
        let [within, past] =
            [filled, filled.saturating_sub(HALF_BAR)].map(|cells| "#".repeat(cells.min(HALF_BAR)));
        let median = trial.p50_ms.map_or("-".into(), |time| Milliseconds.show(time));
        let ends = [fits.into(), format!("{within:HALF_BAR$}|{past:HALF_BAR$}")];
        let cells = [median].into_iter().chain(figures(search, trial)).chain(ends);
        table.add(&count(trial.population), cells);
    }
    table.do_without(&["tick p50", &bar], INDENT);
    table
}
