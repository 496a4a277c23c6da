//! PNG pictures as layers: a pixel a cell.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Limits, Transformations};

use crate::import::context::Context;
use crate::import::drawing::{CellRuns, Drawing};
use crate::import::legend::Legend;
use crate::import::values::map_size;
use crate::input::{InputError, MAX_MAP_BYTES};
use crate::map::Cell;

/// A larger picture is unpacked twice, so that a fault at its end is found before memory is taken
/// for the rest.
const VERIFIED_FIRST_PIXELS: u32 = 4 << 20;

fn damaged(cause: DecodingError) -> InputError {
    InputError::new(format!("this is not a sound PNG picture: {cause}"))
}

fn decoder(bytes: &[u8]) -> Decoder<Cursor<&[u8]>> {
    // The limit is on the decoder's own buffers, which hold a few rows.
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 16 << 20 });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

fn verify(bytes: &[u8]) -> Result<(), DecodingError> {
    let mut reader = decoder(bytes).read_info()?;
    while reader.next_row()?.is_some() {}
    reader.finish()
}

pub(super) fn read(bytes: &[u8], context: &Context<'_>) -> Result<Drawing, InputError> {
    let mut decoder = decoder(bytes);
    decoder.set_transformations(Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) =
        map_size(header.width.into(), header.height.into()).map_err(InputError::new)?;
    let unpacked = header.raw_bytes() as u64 - u64::from(height);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (colour_type, _) = reader.output_color_type();
    let row_bytes = usize::from(width) * colour_type.samples();
    let interlaced = reader.info().interlaced;
    let whole_bytes = if interlaced { row_bytes * usize::from(height) } else { 0 };
    if unpacked.max(whole_bytes as u64) > MAX_MAP_BYTES {
        let limit = MAX_MAP_BYTES >> 20;
        let error = InputError::new(format!("the picture unpacks past the limit of {limit} MiB"));
        return Err(error.with_help("save it with a palette, and not interlaced"));
    }
    if u32::from(width) * u32::from(height) > VERIFIED_FIRST_PIXELS {
        verify(bytes).map_err(damaged)?;
    }
    // Interlaced rows arrive in pieces, so only those pictures are unpacked whole.
    let mut whole = vec![0; whole_bytes];
    if interlaced {
        reader.next_frame(&mut whole).map_err(damaged)?;
    }
    let (mut runs, mut cells) = (CellRuns::default(), Vec::new());
    for y in 0..usize::from(height) {
        let row = if interlaced {
            &whole[y * row_bytes..][..row_bytes]
        } else {
            let row = reader.next_row().map_err(damaged)?;
            row.ok_or_else(|| InputError::new(format!("the picture ends at row {y}")))?.data()
        };
        read_row(row, y, colour_type, context.legend, &mut cells)?;
        runs.push_row(&cells);
    }
    // The checksum comes after the last row.
    reader.finish().map_err(damaged)?;
    Ok(Drawing::flat(width, height, runs))
}

fn read_row(
    row: &[u8],
    y: usize,
    colour_type: ColorType,
    legend: &Legend,
    cells: &mut Vec<Option<Cell>>,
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
        let cell = match (previous, pixel) {
            (Some((same, cell)), _) if same == pixel => cell,
            (_, (_, 0)) => None,
            (_, (colour, u8::MAX)) => {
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
}
