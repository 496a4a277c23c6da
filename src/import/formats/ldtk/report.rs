//! Saying what gave a project's cells, and what was left out.

use super::canvas::Coverage;
use super::meaning::{Meaning, Verdict};
use super::options::Options;
use crate::import::wall_names::suggests_passage;
use crate::input::quoted_list;
use crate::map::Cell;

/// The suspects that get a warning each. One more names the rest.
const MAX_WARNINGS: usize = 6;

/// Each meaning that covers a cell.
pub(super) struct Findings<'a>(pub Vec<(&'a Meaning, Coverage)>);

fn cells(count: u64) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}

fn setting(name: &str, cell: &str) -> String {
    format!("`cells = {{ {} = \"{cell}\" }}`", toml::Value::from(name))
}

impl Findings<'_> {
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(Meaning { noun, name, verdict }, covered)| {
            let count = cells(covered.cells);
            match verdict.cell() {
                Some(cell) => Some(format!("{} from the {noun} `{name}`: {count}", cell.noun())),
                None if *verdict == Verdict::Suspect => None,
                None => Some(format!("nothing from the {noun} `{name}`: {count}")),
            }
        })
    }

    /// Each with its kind.
    pub(super) fn warnings(&self, options: &Options<'_>) -> Vec<(&'static str, String)> {
        let mut warnings = self.unused_collisions();
        let walls = self.with(|verdict| verdict.cell() == Some(Cell::WALL));
        if let [first, ..] = self.with(|verdict| verdict == Verdict::Presumed)[..]
            && walls.len() > 1
        {
            let message = format!(
                "by the name of their layer, {} make walls, but they may mean different things; in \
                 `[map.ldtk]`, {} or the like says what each is",
                quoted_list(&self.with(|verdict| verdict == Verdict::Presumed)),
                setting(first, "wall"),
            );
            warnings.push(("mixed-walls", message));
        }
        let floors = self.with(|verdict| verdict == Verdict::Named(Cell::FLOOR));
        if let Some(name) = floors.into_iter().find(|name| suggests_passage(name))
            && !options.has_empty
        {
            let message = format!(
                "the value `{name}` marks where one can walk, but so can one where there is no \
                 value; in `[map.ldtk]`, `empty = \"wall\"` or `\"floor\"` says what is there"
            );
            warnings.push(("unused-collision", message));
        }
        let is_settled =
            options.has_empty || options.has_names() || !walls.is_empty() || !warnings.is_empty();
        if !is_settled {
            let unused = self.with(|verdict| verdict == Verdict::Unused);
            let (advice, name) = match unused.first() {
                Some(name) => (format!("the IntGrid values are {}", quoted_list(&unused)), *name),
                None => ("no IntGrid value is left over".into(), "Name"),
            };
            let message = format!(
                "nothing makes walls, and {advice}; in `[map.ldtk]`, {} uses a value, layer, \
                 entity or tile tag, and `empty = \"floor\"` says that the ground is open",
                setting(name, "wall")
            );
            warnings.push(("no-walls", message));
        }
        warnings
    }

    fn with(&self, is_wanted: impl Fn(Verdict) -> bool) -> Vec<&str> {
        let meanings = self.0.iter().map(|(meaning, _)| meaning);
        meanings.filter(|it| is_wanted(it.verdict)).map(|it| it.name.as_str()).collect()
    }

    /// What lies wholly on walls has lost nothing.
    fn unused_collisions(&self) -> Vec<(&'static str, String)> {
        let mut suspects = self.0.clone();
        suspects.retain(|(it, covered)| it.verdict == Verdict::Suspect && covered.walkable > 0);
        suspects.sort_by_key(|(_, covered)| std::cmp::Reverse(covered.walkable));
        let rest = suspects.split_off(suspects.len().min(MAX_WARNINGS));
        let one = |(Meaning { noun, name, .. }, covered): (&Meaning, Coverage)| {
            format!(
                "the {noun} `{name}` looks like collision data, but is not used: it touches {}, {} \
                 of them walkable; in `[map.ldtk]`, {} uses it and `dismiss = [{}]` dismisses it",
                cells(covered.cells),
                covered.walkable,
                setting(name, "wall"),
                toml::Value::from(name.as_str()),
            )
        };
        let rest: Vec<_> = rest.iter().map(|(meaning, _)| &meaning.name).collect();
        let rest = (!rest.is_empty()).then(|| format!("likewise not used: {}", quoted_list(&rest)));
        suspects.into_iter().map(one).chain(rest).map(|it| ("unused-collision", it)).collect()
    }
}
