//! A picture of each layer, coloured by traffic, with the hot spots framed.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::loadtest::traffic::{Heat, HotSpot};
use crate::loadtest::units::Unit::{BytesPerSecond, Share};
use crate::{Channel, Pos};

const MOST_PIXELS_ACROSS: usize = 1024;
/// Void, void over a wall of layer 1, floor, what only stops a step, and what stops sight too.
const TERRAIN: [[u8; 3]; 5] =
    [[255, 255, 255], [243, 244, 246], [222, 225, 230], [170, 200, 228], [96, 104, 118]];
const RAMP: [[u8; 3]; 5] =
    [[255, 246, 190], [254, 204, 92], [250, 130, 50], [214, 40, 40], [110, 0, 60]];
const SHADES: usize = 64;

pub(super) fn figures(heat: &Heat, spots: &[HotSpot]) -> Result<String, png::EncodingError> {
    let layers: BTreeSet<u8> = heat.map.blocks().map(|(corner, _)| corner.layer).collect();
    let rates = || layers.iter().flat_map(|&layer| heat.rates(layer));
    let (hottest, total) = (rates().fold(0.0, f64::max), rates().sum::<f64>());
    let (width, height, tile) = (heat.map.width(), heat.map.height(), heat.tile);
    let stops = RAMP.map(|[red, green, blue]| format!("rgb({red},{green},{blue})")).join(",");
    // The shades follow the square root, so that one hot spot does not leave the rest blank.
    let labels =
        [0.0, 0.25, 1.0].map(|it| format!("<span>{}</span>", BytesPerSecond.show(it * hottest)));
    let mut html = format!(
        "<figure class=\"scale\"><figcaption>Traffic to the clients in each square of \
         {tile}&times;{tile} cells</figcaption>\
         <div style=\"background:linear-gradient(90deg,{stops})\"></div><p>{}</p></figure>\n\
         <div class=\"layers{}\">\n",
        labels.concat(),
        if layers.len() > 4 { " many" } else { "" },
    );
    for &layer in &layers {
        let rate = heat.rates(layer).fold(0.0, |sum, rate| sum + rate);
        let share = Share.show(if total > 0.0 { rate / total } else { 0.0 });
        let picture = STANDARD.encode(picture(heat, layer, hottest)?);
        let size = format!(r#"width="{width}" height="{height}""#);
        html += &format!(
            "<figure><figcaption><b>Layer {layer}</b>{}, {share}</figcaption>\
             <svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"Layer {layer}\">\
             <image {size} preserveAspectRatio=\"none\" href=\"data:image/png;base64,{picture}\"/>",
            BytesPerSecond.show(rate),
        );
        let letter = f64::from(width.max(height)) / if layers.len() > 4 { 16.0 } else { 30.0 };
        for (rank, spot) in (1u8..).zip(spots).filter(|(_, spot)| spot.layer == layer) {
            html += &frame(rank, spot, letter);
        }
        html += "</svg></figure>\n";
    }
    Ok(html + "</div>\n")
}

fn frame(rank: u8, spot: &HotSpot, letter: f64) -> String {
    let [x, y, width, height] = spot.area;
    let [middle_x, middle_y] = [(x, width), (y, height)].map(|it| it.0 as f64 + it.1 as f64 / 2.0);
    let (rate, edge) = (BytesPerSecond.show(spot.bytes_per_s), letter / 5.0);
    format!(
        "<g><title>{rank}: {rate}</title>\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/>\
         <text x=\"{middle_x}\" y=\"{middle_y}\" dy=\".35em\" font-size=\"{letter:.2}\" \
         stroke-width=\"{edge:.2}\">{rank}</text></g>"
    )
}

fn picture(heat: &Heat, layer: u8, hottest: f64) -> Result<Vec<u8>, png::EncodingError> {
    let map = &heat.map;
    let step = usize::from(map.width().max(map.height())).div_ceil(MOST_PIXELS_ACROSS);
    let colour = |at: Pos| {
        let (cell, rate) = (map.cell(at), heat.rate_at(at));
        match () {
            // Where a pixel is several cells, a narrow bridge may run between those looked at.
            () if rate > 0.0 && (cell.has_footing() || (step > 1 && cell.is_void())) => {
                (TERRAIN.len() + ((rate / hottest).sqrt() * (SHADES - 1) as f64) as usize) as u8
            }
            () if cell.is_void() => map.cell(Pos { layer: 1, ..at }).blocks(Channel::SIGHT).into(),
            () if cell.has_footing() => 2,
            () => 3 + u8::from(cell.blocks(Channel::SIGHT)),
        }
    };
    let [columns, rows] = [map.width(), map.height()].map(|side| (0..side).step_by(step));
    let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| Pos::new(x, y, layer)));
    let pixels: Vec<u8> = cells.map(colour).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns.len() as u32, rows.len() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(
        TERRAIN.into_iter().chain((0..SHADES).map(shade)).flatten().collect::<Vec<_>>(),
    );
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

fn shade(index: usize) -> [u8; 3] {
    let along = (index * (RAMP.len() - 1)) as f64 / (SHADES - 1) as f64;
    let (from, to) = (RAMP[along.floor() as usize], RAMP[along.ceil() as usize]);
    let mix =
        |from: u8, to: u8| f64::from(from) + (f64::from(to) - f64::from(from)) * along.fract();
    std::array::from_fn(|part| mix(from[part], to[part]) as u8)
}
