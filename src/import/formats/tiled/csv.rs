//! One layer as Tiled exports it to CSV: a line a row, each tile's id in its tileset, -1 for none.

use std::collections::{BTreeMap, BTreeSet};

use super::data::GID_MASK;
use super::node::parse_number;
use super::options::{ReadOptions, Subject};
use super::report::counted;
use super::session::unused_rules;
use super::suspects::rule_setting;
use crate::import::context::Context;
use crate::import::drawing::{CellRuns, Drawing};
use crate::import::values::map_size;
use crate::input::{InputError, Source, Warning, printable};
use crate::map::{Cell, MAX_SIDE};

/// Spreadsheets write the second and third.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// The ids that are told apart in messages.
const MAX_LISTED: usize = 8;

/// A line's values, each with its offset. Empty ones at the end count for nothing.
fn values(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let line =
        line.trim_end_matches(|symbol| SEPARATORS.contains(&symbol) || " \"".contains(symbol));
    let values = line.split(SEPARATORS).filter(move |_| !line.is_empty());
    values.map(move |value| {
        let value = value.trim_matches([' ', '"', '\r']);
        (value.as_ptr().addr() - line.as_ptr().addr(), value)
    })
}

pub(in crate::import) fn takes(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    values(first).count() > 1 && values(first).all(|(_, value)| value.parse::<i64>().is_ok())
}

/// The id, or `None` for no tile. A flipped tile is written with the top bits set.
fn tile_id(value: &str) -> Option<Option<u32>> {
    let number = parse_number(value).filter(|number| number.fract() == 0.0)? as i64;
    let bits = u32::try_from(number).ok().or(i32::try_from(number).ok().map(i32::cast_unsigned))?;
    Some((number != -1).then_some(bits & GID_MASK))
}

pub(in crate::import) fn read(
    source: &Source,
    context: &Context<'_>,
) -> Result<Drawing, InputError> {
    let options = &ReadOptions::new(context)?;
    let empty = Some(options.empty.unwrap_or(Cell::FLOOR)).filter(|cell| !cell.is_void());
    let (mut runs, mut cells) = (CellRuns::default(), Vec::new());
    let (mut blanks, mut are_blank) = (CellRuns::default(), Vec::new());
    let (mut size, mut used_rules) = ((0, 0), BTreeSet::new());
    let (mut wall_ids, mut walls) = (BTreeMap::<u32, u64>::new(), 0);
    let has_rules = options.rules.iter().any(|rule| rule.subject == Subject::Tile);
    for line in source.text().split('\n').filter(|line| values(line).next().is_some()) {
        let start = line.as_ptr().addr() - source.text().as_ptr().addr();
        cells.clear();
        are_blank.clear();
        for (offset, value) in values(line).take(usize::from(MAX_SIDE) + 1) {
            let id = tile_id(value);
            // A tile with the property `name` is exported as that.
            let name = || id.flatten().map_or(value.into(), |id| id.to_string());
            let rule = has_rules.then(|| options.rule(Subject::Tile, &name())).flatten();
            used_rules.extend(rule);
            are_blank.push((rule.is_none() && id == Some(None)).then_some(()));
            cells.push(match (rule, id) {
                (Some(rule), _) => Some(options.rules[rule].cell),
                (None, Some(None)) => empty,
                (None, Some(Some(id))) => {
                    if wall_ids.len() < MAX_LISTED || wall_ids.contains_key(&id) {
                        *wall_ids.entry(id).or_default() += 1;
                    }
                    walls += 1;
                    Some(options.wall())
                }
                (None, None) => return Err(no_tile_id(source, start + offset, value)),
            });
        }
        let here = |cause| source.error(start..start + line.len(), cause);
        if size.1 > 0 && cells.len() != usize::from(size.0) {
            let found = counted(cells.len() as u64, "value");
            return Err(here(format!("the row has {found}, but the first has {}", size.0)));
        }
        size = map_size(cells.len() as u64, u64::from(size.1) + 1).map_err(here)?;
        runs.push_row(&cells);
        blanks.push_row(&are_blank);
    }
    let mut drawing = Drawing { is_tiled: true, blanks, ..Drawing::flat(size.0, size.1, runs) };
    let (file, noun) = (source.name(), options.wall().noun());
    drawing.notes.push(printable(format!("{file}: {noun} from {}", counted(walls, "tile"))));
    drawing.warnings = unused_rules(source, options, &used_rules);
    if let Some(first) = wall_ids.keys().next()
        && walls == u64::from(size.0) * u64::from(size.1)
    {
        let ids = wall_ids.iter().map(|(id, &uses)| format!("{id} ({})", counted(uses, "cell")));
        let message = format!(
            "{file}: every cell has a tile, and so is a wall, as only -1 is none: {}; in \
             `[map.tiled]`, a setting such as {} changes one",
            ids.collect::<Vec<_>>().join(", "),
            rule_setting(Subject::Tile, &first.to_string(), "floor")
        );
        drawing.warnings.push(Warning::new("mixed-walls", None, message));
    }
    Ok(drawing)
}

fn no_tile_id(source: &Source, at: usize, value: &str) -> InputError {
    let layout = "a layer in CSV is rows of tile ids with no header, and -1 where there is no tile";
    if value.is_empty() {
        return source.error(at..at + 1, "a tile id is missing").with_help(layout);
    }
    let setting = rule_setting(Subject::Tile, value, "wall");
    let error = source.error(at..at + value.len(), format!("`{value}` is not a tile id"));
    error.with_help(layout).with_help(format!("if it names a tile, say {setting} in `[map.tiled]`"))
}
