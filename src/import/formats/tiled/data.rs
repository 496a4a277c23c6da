//! Tile data in each encoding, streamed so that no claim in a header is taken on trust.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::node::{Field, Node, Tag, parse_number};
use crate::import::values::map_size;
use crate::input::InputError;

/// The top four bits of a tile id flip and turn the picture.
pub(super) const GID_MASK: u32 = 0x0fff_ffff;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A rectangle of tiles: a whole layer, or a chunk of an infinite map.
pub(super) struct TileArray<'a> {
    layer: &'a Node,
    holder: &'a Node,
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) width: u16,
    pub(super) height: u16,
}

/// The `width` and `height` of a map, layer or chunk.
pub(super) fn size_of(node: &Node) -> Result<(u16, u16), InputError> {
    let (width, height) = (node.required("width")?, node.required("height")?);
    let worse = if map_size(width.whole()?, 1).is_err() { width } else { height };
    map_size(width.whole()?, height.whole()?).map_err(|cause| worse.error(cause))
}

/// The arrays of a tile layer. `size` is the map's, or `None` if it is infinite.
pub(super) fn arrays(
    layer: &Node,
    size: Option<(u16, u16)>,
) -> Result<Vec<TileArray<'_>>, InputError> {
    let array = |holder, (width, height)| {
        let start = |name| Node::attribute(holder, name).map_or(Ok(0), Field::whole);
        Ok(TileArray { layer, holder, x: start("x")?, y: start("y")?, width, height })
    };
    let Some((width, height)) = size else {
        if layer.attribute("data").is_some() || layer.gids.as_ref().is_some_and(|g| !g.is_empty()) {
            return Ok(vec![array(layer, size_of(layer)?)?]);
        }
        return layer.children(Tag::Chunk).map(|chunk| array(chunk, size_of(chunk)?)).collect();
    };
    if let Some(chunk) = layer.children(Tag::Chunk).next() {
        return Err(chunk.error("the layer has chunks, but the map is not marked `infinite`"));
    }
    for (name, expected) in [("x", 0), ("y", 0), ("width", width), ("height", height)] {
        if let Some(field) = layer.attribute(name)
            && field.number()? != f64::from(expected)
        {
            return Err(field.error(format!(
                "the layer `{}` has `{name}` {}, but it must cover the map, which is {width}x{height}",
                layer.text("name"),
                field.value
            )));
        }
    }
    Ok(vec![array(layer, (width, height))?])
}

impl TileArray<'_> {
    pub(super) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Gives each row's tile ids, flip bits included, with the row's index in the array.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(u16, &[u32]) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let mut row = Vec::with_capacity(self.width.into());
        let mut y = 0;
        self.for_each_tile(|gid| {
            if y == self.height {
                return Err(self.misfit("more than that"));
            }
            row.push(gid);
            if row.len() == usize::from(self.width) {
                visit(y, &row)?;
                row.clear();
                y += 1;
            }
            Ok(())
        })?;
        if y < self.height {
            let found = u64::from(y) * u64::from(self.width) + row.len() as u64;
            return Err(self.misfit(&format!("only {found}")));
        }
        Ok(())
    }

    fn misfit(&self, found: &str) -> InputError {
        let what = if self.holder.tag == Tag::Chunk { "a chunk of the layer" } else { "the layer" };
        self.holder.error(format!(
            "{what} `{}` is {}x{}, which is {} tiles, but its data holds {found}",
            self.layer.text("name"),
            self.width,
            self.height,
            self.tiles()
        ))
    }

    fn for_each_tile(
        &self,
        visit: impl FnMut(u32) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let data = match (&self.holder.gids, self.holder.attribute("data")) {
            (Some(gids), _) => return gids.iter().copied().try_for_each(visit),
            (None, Some(data)) => data,
            (None, None) => return Ok(()),
        };
        let encoding = self.layer.required("encoding")?;
        match encoding.value.to_ascii_lowercase().as_str() {
            "csv" => read_csv(data, visit),
            "base64" => self.read_base64(data, visit),
            other => Err(encoding
                .error(format!("unknown encoding `{other}`"))
                .suggesting(other, ["csv", "base64"])),
        }
    }

    fn read_base64(
        &self,
        data: &Field,
        mut visit: impl FnMut(u32) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let damaged = |cause: &dyn std::fmt::Display| {
            let name = self.layer.text("name");
            self.holder.error(format!("the data of the layer `{name}` is damaged: {cause}"))
        };
        let text: Vec<u8> = data.value.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let packed = BASE64.decode(text).map_err(|_| damaged(&"it is not base64"))?;
        let mut reader: Box<dyn Read> =
            match self.layer.text("compression").to_ascii_lowercase().as_str() {
                "" => Box::new(&packed[..]),
                "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
                "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
                "zstd" => {
                    Box::new(zstd::Decoder::with_buffer(&packed[..]).map_err(|e| damaged(&e))?)
                }
                other => {
                    return Err(self
                        .layer
                        .required("compression")?
                        .error(format!("unknown compression `{other}`"))
                        .suggesting(other, ["gzip", "zlib", "zstd"]));
                }
            };
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let piece: io::Result<_> = reader.by_ref().take(1 << 16).read_to_end(&mut bytes);
            if piece.map_err(|cause| damaged(&cause))? == 0 {
                return Ok(());
            }
            let (gids, rest) = bytes.as_chunks();
            gids.iter().try_for_each(|&gid| visit(u32::from_le_bytes(gid)))?;
            if !rest.is_empty() {
                return Err(damaged(&"it ends in the middle of a tile id"));
            }
        }
    }
}

fn read_csv(
    data: &Field,
    mut visit: impl FnMut(u32) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let mut start = data.span.start;
    for item in data.value.trim_end().trim_end_matches(',').split(',') {
        let written = item.trim();
        let lenient = || parse_number(written).filter(|&n| f64::from(n as u32) == n);
        let Some(gid) = written.parse().ok().or_else(|| Some(lenient()? as u32)) else {
            let at = start + item.len() - item.trim_start().len();
            return Err(data
                .source
                .error(at..at + written.len(), format!("`{written}` is not a tile id")));
        };
        visit(gid)?;
        start += item.len() + 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::{Value, json};

    use super::*;
    use crate::import::formats::tiled::parse::parse;
    use crate::input::Source;

    fn summarise(node: &Node, size: Option<(u16, u16)>, layers: &mut Vec<Value>) {
        if node.tag == Tag::TileLayer {
            let mut gids = Vec::new();
            for array in arrays(node, size).unwrap() {
                let keep = |_, row: &[u32]| {
                    gids.extend_from_slice(row);
                    Ok(())
                };
                array.for_each_row(keep).unwrap();
            }
            layers.push(json!([
                gids.iter().filter(|&gid| gid & GID_MASK != 0).count(),
                gids.iter().filter(|&gid| gid & !GID_MASK != 0).count(),
                gids.iter().map(|gid| u64::from(gid & GID_MASK)).sum::<u64>(),
            ]));
        }
        node.children.iter().for_each(|child| summarise(child, size, layers));
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn every_tile_layer_decodes_to_its_listed_counts_and_sum() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/tiled");
        let listed = std::fs::read(folder.join("expected.json")).unwrap();
        let listed: Vec<Value> = serde_json::from_slice(&listed).unwrap();
        assert!(!listed.is_empty());
        for entry in listed {
            let path = folder.join(entry["file"].as_str().unwrap());
            let map = parse(Source::read(&path, u32::MAX.into()).unwrap(), Tag::Map).unwrap();
            let mut layers = Vec::new();
            let size = (entry["infinite"] == false).then(|| size_of(&map).unwrap());
            summarise(&map, size, &mut layers);
            let expected = entry["tile_layers"].as_array().unwrap().iter();
            let expected = expected.map(|l| json!([l["nonempty"], l["flipped"], l["gid_sum"]]));
            assert_eq!(layers, expected.collect::<Vec<_>>(), "{}", path.display());
        }
    }
}
