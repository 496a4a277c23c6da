//! Moving AI `.scen` files: reading their rows, solving them, and saying what does not fit the map.

use std::path::Path;
use std::str::FromStr;

use rayon::prelude::*;

use super::Router;
use crate::input::{InputError, MAX_SCENARIO_BYTES, Source};
use crate::map::{Map, Pos};

/// Published lengths are rounded, some to two decimals.
const TOLERANCE: f64 = 0.01;
/// How many lines a warning lists.
const LISTED: usize = 5;
const FIELDS: &str = "a row has bucket, map, width, height, start x, start y, goal x, goal y and \
                      length, split by tabs or spaces";

pub(crate) struct Row {
    pub(crate) line: usize,
    pub(crate) from: Pos,
    pub(crate) to: Pos,
    pub(crate) published: f64,
    size: (u32, u32),
}

impl Row {
    fn has_footing(&self, map: &Map) -> bool {
        map.cell(self.from).has_footing() && map.cell(self.to).has_footing()
    }
}

/// The rows of a file, all of whose ends are on `map`.
pub(crate) fn read(path: &Path, map: &Map) -> Result<Vec<Row>, InputError> {
    let source = Source::read(path, MAX_SCENARIO_BYTES)?;
    let mut rows = Vec::new();
    for (line, text) in (1..).zip(source.text().lines().map(str::trim)) {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [word, version] if word.eq_ignore_ascii_case("version") => {
                if version.parse() != Ok(1.0) {
                    let cause = format!("version `{version}` is not supported, only version 1");
                    return Err(error_at(&source, version, cause));
                }
            }
            _ => rows.push(read_row(&source, line, text, map)?),
        }
    }
    if rows.is_empty() {
        return Err(source.error(0..0, "this Moving AI scenario has no rows").with_help(FIELDS));
    }
    Ok(rows)
}

fn read_row(source: &Source, line: usize, text: &str, map: &Map) -> Result<Row, InputError> {
    let mut fields: Vec<&str> = text.split('\t').map(str::trim).collect();
    if fields.len() != 9 {
        fields = text.split_whitespace().collect();
        // A map's name may have spaces, but a further number would shift the others.
        while fields.len() > 9 && fields[2].parse::<f64>().is_err() {
            fields.remove(2);
        }
    }
    let [bucket, _, width, height, x, y, goal_x, goal_y, length] = fields[..] else {
        let cause = format!("expected 9 fields, but this row has {}", fields.len());
        return Err(error_at(source, text, cause).with_help(FIELDS));
    };
    let whole = |field, name| number::<u32>(source, field, name, "a whole number from 0 up");
    let end = |x_field, y_field, name: &str| {
        let x = number::<u32>(source, x_field, &format!("{name} x"), "a whole number from 0 up")?;
        let y = number::<u32>(source, y_field, &format!("{name} y"), "a whole number from 0 up")?;
        let (width, height) = (map.width(), map.height());
        if x < width.into() && y < height.into() {
            return Ok(Pos::new(x as u16, y as u16, 1));
        }
        let cause = format!("the {name} [{x}, {y}] is off the map, which is {width}x{height}");
        let field = if x < width.into() { y_field } else { x_field };
        Err(error_at(source, field, cause).with_help("is this the scenario of another map?"))
    };
    whole(bucket, "bucket")?;
    Ok(Row {
        line,
        size: (whole(width, "width")?, whole(height, "height")?),
        from: end(x, y, "start")?,
        to: end(goal_x, goal_y, "goal")?,
        published: number(source, length, "length", "a number such as 12.5")?,
    })
}

fn number<T: FromStr>(
    source: &Source,
    field: &str,
    name: &str,
    expected: &str,
) -> Result<T, InputError> {
    // `20.0` is 20, but `1.000` may be someone's thousand.
    let digits = field.strip_suffix(".0").unwrap_or(field);
    let value = digits.parse().ok().filter(|_| field.parse().is_ok_and(f64::is_finite));
    value.ok_or_else(|| error_at(source, field, format!("the {name} `{field}` is not {expected}")))
}

/// An error that points at `part`, a slice of the source's text.
fn error_at(source: &Source, part: &str, cause: String) -> InputError {
    let start = part.as_ptr().addr() - source.text().as_ptr().addr();
    source.error(start..start + part.len(), cause)
}

/// Each row's length, or `None` without a route. `done` is called after each.
pub(crate) fn solve(map: &Map, rows: &[Row], done: impl Fn() + Sync) -> Vec<Option<f64>> {
    let mut router = Router::new();
    let routes = router.on(map);
    let length = |row: &Row| {
        let route = routes.route(row.from, row.to).ok().flatten();
        done();
        route.filter(|_| row.has_footing(map)).map(|route| route.length())
    };
    rows.par_iter().map(length).collect()
}

/// A sentence for each way in which rows do not fit the map.
pub(crate) fn warnings(map: &Map, rows: &[Row], lengths: &[Option<f64>]) -> Vec<String> {
    let (width, height) = (map.width(), map.height());
    let other_size = format!("a map size other than {width}x{height}");
    type Test<'a> = &'a dyn Fn(&Row, Option<f64>) -> bool;
    let kinds: [(&str, Test); 4] = [
        (&other_size, &|row, _| row.size != (width.into(), height.into())),
        ("an end in a wall or on another cell that is not walkable, so no length", &|row, _| {
            !row.has_footing(map)
        }),
        ("no route between the ends", &|row, length| length.is_none() && row.has_footing(map)),
        ("a published length that is not the shortest on this map", &|row, length| {
            length.is_some_and(|length| (length - row.published).abs() > TOLERANCE)
        }),
    ];
    let warning = |(what, test): (&str, Test)| {
        let hits = rows.iter().zip(lengths).filter(|&(row, &length)| test(row, length));
        let lines: Vec<usize> = hits.map(|(row, _)| row.line).collect();
        let listed: Vec<String> = lines.iter().take(LISTED).map(usize::to_string).collect();
        let more = if lines.len() > LISTED { ", ..." } else { "" };
        match lines[..] {
            [] => None,
            [line] => Some(format!("1 row has {what} (line {line})")),
            _ => Some(format!(
                "{} rows have {what} (lines {}{more})",
                lines.len(),
                listed.join(", ")
            )),
        }
    };
    kinds.into_iter().filter_map(warning).collect()
}
