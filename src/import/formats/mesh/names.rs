//! Choosing triangles by the names of their nodes, meshes and materials.

use std::collections::BTreeMap;

use super::triangles::{Kind, SOLID};
use crate::import::context::WholeContext;
use crate::import::legend::legend_cell;
use crate::import::mesh_table::MeshTable;
use crate::input::{InputError, Source, Spanned, Warning, nearest, quoted_list, same_name};
use crate::map::Cell;

/// What artists call the kinds of cell that have other names in a legend.
const MATERIALS: [(&str, Cell); 2] = [("glass", Cell::WINDOW), ("foliage", Cell::BUSH)];

struct Rule<'a> {
    pattern: &'a Spanned<String>,
    lower_case: String,
    /// `None` leaves the triangles out.
    kind: Option<Kind>,
    has_matched: bool,
}

/// Which rule holds, if any. Of two choices the greater wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice(Option<usize>);

pub(super) struct Names<'a> {
    source: &'a Source,
    /// The weakest first.
    rules: Vec<Rule<'a>>,
    cells: Vec<Cell>,
    seen: BTreeMap<String, Choice>,
}

impl<'a> Names<'a> {
    pub(super) fn new(
        context: &WholeContext<'a>,
        table: &'a MeshTable,
    ) -> Result<Self, InputError> {
        let source = context.source;
        let (mut rules, mut cells) = (Vec::new(), vec![Cell::FLOOR]);
        let rule = |pattern: &'a Spanned<String>, kind| Rule {
            pattern,
            lower_case: pattern.to_lowercase(),
            kind,
            has_matched: false,
        };
        for (pattern, written) in &table.kinds {
            let cell = match MATERIALS.iter().find(|(name, _)| same_name(name, written)) {
                Some(&(_, cell)) => cell,
                None => {
                    legend_cell(source, context.table, context.channels, written)
                        .map_err(|error| {
                            error.with_help("a mesh also takes `glass` and `foliage`")
                        })?
                        .cell
                }
            };
            let refused = |cause| source.error(written.span.clone(), cause);
            if cell.leads_up() || cell.leads_down() {
                return Err(refused("a mesh's stairs need no kind: they are found by their shape"));
            }
            let place = cells.iter().position(|&known| known == cell).unwrap_or_else(|| {
                cells.push(cell);
                cells.len() - 1
            });
            let kind = Kind::try_from(place).map_err(|_| refused("past the limit of 255 kinds"))?;
            rules.push(rule(pattern, (!cell.is_void()).then_some(kind)));
        }
        rules.sort_by_key(|rule| rule.pattern.chars().filter(|&symbol| symbol != '*').count());
        rules.extend(table.skip.iter().map(|pattern| rule(pattern, None)));
        Ok(Self { source, rules, cells, seen: BTreeMap::new() })
    }

    pub(super) fn choose(&mut self, name: &str) -> Choice {
        if self.rules.is_empty() || name.is_empty() {
            return Choice::default();
        }
        *self.seen.entry(name.into()).or_insert_with(|| {
            let (name, mut choice) = (name.to_lowercase(), Choice::default());
            for (place, rule) in self.rules.iter_mut().enumerate() {
                if matches(&rule.lower_case, &name) {
                    (rule.has_matched, choice) = (true, Choice(Some(place)));
                }
            }
            choice
        })
    }

    /// `None` if such triangles are left out.
    pub(super) fn kind(&self, choice: Choice) -> Option<Kind> {
        choice.0.map_or(Some(SOLID), |place| self.rules[place].kind)
    }

    /// The cell of each kind.
    pub(super) fn cells(&self) -> Vec<Cell> {
        self.cells.clone()
    }

    pub(super) fn unmatched(&self) -> Vec<Warning> {
        let known: Vec<_> = self.seen.keys().collect();
        let warning = |Rule { pattern, .. }: &Rule<'_>| {
            let advice = match nearest(&pattern.replace('*', ""), &known) {
                Some(name) => format!("did you mean `{name}`?"),
                None if known.is_empty() => "it has no names".into(),
                None => format!("it has {}", quoted_list(&known)),
            };
            let (file, line) = (self.source.name(), self.source.line_of(pattern.span.start));
            let pattern = &pattern.value;
            let message = format!("{file}:{line}: `{pattern}` names nothing in the mesh; {advice}");
            Warning::new("unmatched-name", None, message)
        };
        self.rules.iter().filter(|rule| !rule.has_matched).map(warning).collect()
    }
}

/// Whether `name` is `pattern`, with any text in place of each `*`.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    let mut pieces = middle.split('*');
    inner.and_then(|name| pieces.try_fold(name, |name, it| Some(name.split_once(it)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_is_any_text() {
        for pattern in ["abcab", "*", "a*", "*b", "ab*ab", "*c*", "a**c*b", "abcab*"] {
            assert!(super::matches(pattern, "abcab"), "{pattern}");
        }
        for pattern in ["", "abc", "b*", "*a", "abc*cab", "*c*c*"] {
            assert!(!super::matches(pattern, "abcab"), "{pattern}");
        }
    }
}
