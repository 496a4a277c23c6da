//! PNG pictures as layers: a pixel a cell.

use png::{ColorType, Transformations};

use super::occupancy::Thresholds;
use crate::import::context::Context;
use crate::import::drawing::Drawing;
use crate::import::legend::{Legend, LegendCell, LegendRows};
use crate::import::picture::Picture;
use crate::input::InputError;

pub(super) fn read(bytes: &[u8], context: &Context<'_>) -> Result<Drawing, InputError> {
    let picture = Picture::open(bytes, Transformations::normalize_to_color8())?;
    let Picture { width, height, colour_type, .. } = picture;
    let (mut rows, mut cells) = (LegendRows::default(), Vec::new());
    let thresholds = context.table.occupancy.as_ref().map(|_| Thresholds::new(context, 255));
    let mut thresholds = thresholds.transpose()?;
    picture.read_rows(|y, row| {
        read_row(row, y, colour_type, (context.legend, thresholds.as_mut()), &mut cells)?;
        rows.push(&cells);
        Ok(())
    })?;
    let notes = thresholds.iter().filter_map(Thresholds::note).collect();
    Ok(Drawing { notes, settings: Some("occupancy"), ..rows.into_drawing(width, height) })
}

fn read_row(
    row: &[u8],
    y: usize,
    colour_type: ColorType,
    (legend, mut thresholds): (&Legend, Option<&mut Thresholds>),
    cells: &mut Vec<Option<LegendCell>>,
) -> Result<(), InputError> {
    cells.clear();
    let mut previous = None;
    for (x, pixel) in row.chunks_exact(colour_type.samples()).enumerate() {
        let pixel = match *pixel {
            [grey] => ([grey; 3], u8::MAX),
            [grey, alpha] => ([grey; 3], alpha),
            [red, green, blue, alpha] => ([red, green, blue], alpha),
            _ => ([pixel[0], pixel[1], pixel[2]], u8::MAX),
        };
        let cell = match (previous, pixel, &mut thresholds) {
            (_, ([grey, green, blue], u8::MAX), Some(thresholds)) if [green, blue] == [grey; 2] => {
                thresholds.cell(grey.into())
            }
            (Some((same, cell)), ..) if same == pixel => cell,
            (_, (_, 0), _) => None,
            (_, (colour, u8::MAX), _) => {
                Some(*legend.colours.get(&colour).ok_or_else(|| unknown(colour, x, y, legend))?)
            }
            _ => {
                let cause = format!("the pixel at x = {x}, y = {y} is partly transparent");
                return Err(InputError::new(cause).with_help(SMOOTHING_HELP));
            }
        };
        previous = Some((pixel, cell));
        cells.push(cell);
    }
    Ok(())
}

const SMOOTHING_HELP: &str = "smoothed edges make such pixels; draw with a hard pencil";

fn unknown(colour: [u8; 3], x: usize, y: usize, legend: &Legend) -> InputError {
    let hex = |&[red, green, blue]: &[u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
    let known: Vec<String> = legend.colours.keys().map(hex).collect();
    let colour = hex(&colour);
    InputError::new(format!("unknown colour {colour} at x = {x}, y = {y}"))
        .with_help(format!("the legend has {}", known.join(", ")))
        .with_help(format!("add `\"{colour}\" = \"wall\"` or the like to `[map.legend]`"))
        .with_help("if the picture is a scan, `[map.occupancy]` reads its greys by thresholds")
        .with_help("if the picture shows heights, it is the `file` of `[map.heightmap]`")
}
