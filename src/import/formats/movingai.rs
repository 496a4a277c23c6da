//! The `.map` files of the Moving AI pathfinding benchmarks.

use crate::import::context::Context;
use crate::import::drawing::{CellRuns, Drawing};
use crate::import::values::map_size;
use crate::input::{InputError, Source, Span};
use crate::map::Cell;

const HEADER_HELP: &str =
    "a Moving AI map starts with the lines `type octile`, `height H`, `width W` and `map`";

/// Whether the text starts as such a file does.
pub(super) fn takes(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("type")) && words.next() != Some("=")
}

pub(super) fn read(source: &Source, _: &Context<'_>) -> Result<Drawing, InputError> {
    let text = source.text().trim_end();
    let mut start = 0;
    let mut lines = text.split('\n').map(|line| {
        let span = start..start + line.len();
        start = span.end + 1;
        (line.trim_end_matches([' ', '\r']), span)
    });
    let [(width, _), (height, height_line)] = header(source, &mut lines)?;
    let (mut runs, mut cells, mut rows) = (CellRuns::default(), Vec::new(), 0);
    for (line, span) in lines {
        if rows == height {
            let cause = format!("the header says `height {height}`, but there are more rows");
            return Err(source.error(span, cause));
        }
        cells.clear();
        for (x, symbol) in line.char_indices().take(usize::from(width) + 1) {
            cells.push(Some(match symbol {
                '.' | 'G' | 'S' => Cell::FLOOR,
                '@' | 'O' | 'T' => Cell::WALL,
                'W' => Cell::WATER,
                _ => {
                    let what = match symbol {
                        '\t' => "a tab".into(),
                        _ => format!("unknown character `{symbol}`"),
                    };
                    let at = span.start + x;
                    return Err(source
                        .error(at..at + symbol.len_utf8(), format!("{what} at x = {x}, y = {rows}"))
                        .with_help("a Moving AI map has only . G S @ O T and W"));
                }
            }));
        }
        if cells.len() != usize::from(width) {
            let found = line.chars().count();
            let cause = format!("the header says `width {width}`, but this row has {found}");
            return Err(source.error(span, cause));
        }
        runs.push_row(&cells);
        rows += 1;
    }
    if rows < height {
        let cause = format!("the header says `height {height}`, but there are {rows} rows");
        return Err(source.error(height_line, cause));
    }
    Ok(Drawing::flat(width, height, runs))
}

/// The width and the height, each with its line.
fn header<'a>(
    source: &Source,
    lines: &mut impl Iterator<Item = (&'a str, Span)>,
) -> Result<[(u16, Span); 2], InputError> {
    let refused = |span: Span, cause: &str| source.error(span, cause).with_help(HEADER_HELP);
    let (mut width, mut height) = (None, None);
    for (line, span) in lines {
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        let key = words.first().map(|word| word.to_ascii_lowercase());
        let (side, number) = match (key.as_deref(), &words[..]) {
            (None, _) | (Some("type"), _) => continue,
            (Some("width"), [_, number]) => (&mut width, number),
            (Some("height"), [_, number]) => (&mut height, number),
            (Some("map"), [_]) => {
                let (Some((width, width_line)), Some((height, height_line))) = (width, height)
                else {
                    return Err(refused(span, "the header lacks its `width` or its `height`"));
                };
                let worse = if map_size(width, 1).is_err() { &width_line } else { &height_line };
                let (width, height) = map_size(width, height)
                    .map_err(|cause| source.error(Span::clone(worse), cause))?;
                return Ok([(width, width_line), (height, height_line)]);
            }
            _ => return Err(refused(span, "this is not a line of a Moving AI header")),
        };
        let number = number.parse::<f64>().ok().filter(|&n| n >= 0.0 && n.fract() == 0.0);
        let Some(number) = number else {
            return Err(refused(span, "the size is not a whole number"));
        };
        if side.replace((number as u64, span.clone())).is_some() {
            return Err(refused(span, "the header gives this size twice"));
        }
    }
    Err(refused(0..0, "the header has no line `map`"))
}
