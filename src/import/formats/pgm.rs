//! PGM pictures as layers, in bytes (`P5`) or in text (`P2`): a pixel a cell.

use super::occupancy::Thresholds;
use crate::import::context::Context;
use crate::import::drawing::Drawing;
use crate::import::legend::LegendRows;
use crate::import::values::map_size;
use crate::input::InputError;

pub(super) fn read(bytes: &[u8], context: &Context<'_>) -> Result<Drawing, InputError> {
    let is_text = !bytes.starts_with(b"P5");
    let text = is_text.then(|| encoding_rs::UTF_8.decode(bytes).0);
    let mut rest = Words(text.as_ref().map_or(bytes, |text| text.as_bytes()));
    match rest.word() {
        Some(b"P2") => {}
        Some(b"P5") if !is_text => {}
        Some(b"P5") => return Err(unsound("it was saved as text, which changed its bytes")),
        Some(b"P1" | b"P3" | b"P4" | b"P6" | b"P7") => {
            return Err(unsound("it is a PBM, PPM or PAM").with_help("save it in grey, or as PNG"));
        }
        _ => return Err(unsound("it starts with neither `P5` nor `P2`")),
    }
    let mut field =
        |name| rest.number().ok_or_else(|| unsound(format!("its header has no {name}")));
    let size = map_size(field("width")?, field("height")?);
    let (width, height) = size.map_err(InputError::new)?;
    let white = u16::try_from(field("value for white")?).ok().filter(|&white| white > 0);
    let white = white.ok_or_else(|| unsound("its value for white is not from 1 to 65535"))?;
    let sample_bytes = if white > 255 { 2 } else { 1 };
    let wanted = usize::from(width) * usize::from(height) * sample_bytes;
    let mut samples = if is_text { &[] } else { rest.raster(wanted)? }.chunks_exact(sample_bytes);

    let mut thresholds = Thresholds::new(context, white)?;
    let (mut rows, mut cells) = (LegendRows::default(), Vec::new());
    for y in 0..height {
        cells.clear();
        for x in 0..width {
            let fault = |what: &str| unsound(format!("the pixel at x = {x}, y = {y} {what}"));
            let grey = match samples.next() {
                Some(bytes) => bytes.iter().fold(0, |grey, &byte| grey << 8 | u64::from(byte)),
                None => rest.number().ok_or_else(|| fault("is missing, or not a whole number"))?,
            };
            let cell = u16::try_from(grey).ok().and_then(|grey| thresholds.cell(grey));
            cells.push(Some(
                cell.ok_or_else(|| fault(&format!("is {grey}, over white's {white}")))?,
            ));
        }
        rows.push(&cells);
    }
    if rest.word().is_some() {
        return Err(unsound(format!("it has more than the {width}x{height} pixels of its header")));
    }
    let notes = thresholds.note().into_iter().collect();
    Ok(Drawing { notes, settings: Some("occupancy"), ..rows.into_drawing(width, height) })
}

fn unsound(cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("this is not a sound PGM picture: {cause}"))
}

/// What is left of a file, in which blanks and comments part the words.
struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    fn take_until(&mut self, ends: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().position(ends).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn skip_comment(&mut self) -> bool {
        self.0.starts_with(b"#") && !self.take_until(|byte| b"\n\r".contains(byte)).is_empty()
    }

    fn word(&mut self) -> Option<&'a [u8]> {
        self.0 = self.0.trim_ascii_start();
        while self.skip_comment() {
            self.0 = self.0.trim_ascii_start();
        }
        let word = self.take_until(|&byte| byte.is_ascii_whitespace() || byte == b'#');
        Some(word).filter(|word| !word.is_empty())
    }

    fn number(&mut self) -> Option<u64> {
        str::from_utf8(self.word()?).ok()?.parse().ok()
    }

    /// The bytes after the one blank that ends the header. Only a last line end may follow them.
    fn raster(&mut self, wanted: usize) -> Result<&'a [u8], InputError> {
        self.skip_comment();
        let is_windows = self.0.starts_with(b"\r\n") && self.0.len() >= wanted + 2;
        let data = std::mem::take(&mut self.0).get(1 + usize::from(is_windows)..).unwrap_or(&[]);
        match data.split_at_checked(wanted) {
            Some((raster, b"" | b"\n" | b"\r\n")) => Ok(raster),
            _ => Err(unsound(format!(
                "its header calls for {wanted} bytes of pixels, and it has {}",
                data.len()
            ))),
        }
    }
}
