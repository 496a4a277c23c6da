//! Unpacking PNG pictures within limits, for layers and for heightmaps.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, DecodingError, Limits, Reader, Transformations};

use super::values::map_size;
use crate::input::{InputError, MAX_MAP_BYTES};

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

/// A picture whose header is sound and whose size is that of a possible map.
pub(super) struct Picture<'a> {
    pub width: u16,
    pub height: u16,
    /// Of the rows as they are given.
    pub colour_type: ColorType,
    /// What a row takes in the file, once unpacked.
    stored_row_bytes: usize,
    bytes: &'a [u8],
    reader: Reader<Cursor<&'a [u8]>>,
}

impl<'a> Picture<'a> {
    pub(super) fn open(bytes: &'a [u8], form: Transformations) -> Result<Self, InputError> {
        let mut decoder = decoder(bytes);
        decoder.set_transformations(form);
        let header = decoder.read_header_info().map_err(damaged)?;
        let (width, height) =
            map_size(header.width.into(), header.height.into()).map_err(InputError::new)?;
        let stored_row_bytes = header.raw_row_length() - 1;
        let reader = decoder.read_info().map_err(damaged)?;
        let (colour_type, _) = reader.output_color_type();
        Ok(Self { width, height, colour_type, stored_row_bytes, bytes, reader })
    }

    fn sample_bytes(&self) -> usize {
        if self.reader.output_color_type().1 == BitDepth::Sixteen { 2 } else { 1 }
    }

    /// Gives each row, with its y, to `take`.
    pub(super) fn read_rows(
        mut self,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let row_bytes = usize::from(self.width) * self.colour_type.samples() * self.sample_bytes();
        let (height, interlaced) = (usize::from(self.height), self.reader.info().interlaced);
        let whole_row_bytes = if interlaced { row_bytes } else { 0 };
        if self.stored_row_bytes.max(whole_row_bytes) as u64 * height as u64 > MAX_MAP_BYTES {
            let limit = MAX_MAP_BYTES >> 20;
            let error =
                InputError::new(format!("the picture unpacks past the limit of {limit} MiB"));
            return Err(error.with_help("save it with a palette or in grey, and not interlaced"));
        }
        if u32::from(self.width) * u32::from(self.height) > VERIFIED_FIRST_PIXELS {
            verify(self.bytes).map_err(damaged)?;
        }
        // Interlaced rows arrive in pieces, so only those pictures are unpacked whole.
        let mut whole = vec![0; whole_row_bytes * height];
        if interlaced {
            self.reader.next_frame(&mut whole).map_err(damaged)?;
        }
        for y in 0..height {
            let row = if interlaced {
                &whole[y * row_bytes..][..row_bytes]
            } else {
                let row = self.reader.next_row().map_err(damaged)?;
                row.ok_or_else(|| InputError::new(format!("the picture ends at row {y}")))?.data()
            };
            take(y, row)?;
        }
        // The checksum comes after the last row.
        self.reader.finish().map_err(damaged)
    }
}

/// The pixels of a grey picture, row after row. White is 65,535.
pub(super) struct Greys {
    pub width: u16,
    pub height: u16,
    pub samples: Vec<u16>,
    /// How many bits a sample has in the file.
    pub bits: u8,
}

/// Reads a picture of any type whose pixels are all grey and opaque.
pub(super) fn read_greys(bytes: &[u8], most_pixels: u64) -> Result<Greys, InputError> {
    let picture = Picture::open(bytes, Transformations::EXPAND)?;
    let Picture { width, height, colour_type, .. } = picture;
    if u64::from(width) * u64::from(height) > most_pixels {
        return Err(InputError::new(format!(
            "a heightmap of {width}x{height} is past the limit of {most_pixels} pixels"
        )));
    }
    let (size, info) = (picture.sample_bytes(), picture.reader.info());
    let bits = if info.color_type == ColorType::Indexed { 8 } else { info.bit_depth as u8 };
    let has_alpha = matches!(colour_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let colours = colour_type.samples() - usize::from(has_alpha);
    let mut samples = Vec::new();
    picture.read_rows(|y, row| {
        for (x, pixel) in row.chunks_exact(colour_type.samples() * size).enumerate() {
            let (colour, alpha) = pixel.split_at(colours * size);
            let fault = if colour.chunks_exact(size).any(|channel| channel != &pixel[..size]) {
                "has a colour"
            } else if alpha.iter().any(|&byte| byte != u8::MAX) {
                "is transparent"
            } else {
                // One byte is repeated, which takes 255 to 65,535.
                samples.push(u16::from_be_bytes([pixel[0], pixel[size - 1]]));
                continue;
            };
            return Err(InputError::new(format!("the pixel at x = {x}, y = {y} {fault}"))
                .with_help("a heightmap is grey and opaque: export it as 16-bit greyscale"));
        }
        Ok(())
    })?;
    Ok(Greys { width, height, samples, bits })
}
