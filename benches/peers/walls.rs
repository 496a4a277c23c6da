//! The line rule as a user would write it for speed: flat arrays, and a walk that stops early.

use layersim::{Channel, CrossLayer, Map, Pos};

/// Made once, outside the timing.
pub struct Walls {
    width: usize,
    pub layers: u8,
    pub is_roofed: bool,
    /// By lower and higher layer, then by column.
    opaque: Vec<Vec<bool>>,
    /// By layer, then by column: the highest layer that no floor cuts it off from.
    open_to: Vec<Vec<u8>>,
}

impl Walls {
    pub fn new(map: &Map) -> Self {
        // Under `ray` the peers need none of this.
        let layers =
            if map.cross_layer(Channel::SIGHT) == CrossLayer::Ray { 0 } else { map.top_layer() };
        let is_roofed = map.cross_layer(Channel::SIGHT) == CrossLayer::Roofed;
        let columns = || (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        let opaque = |(low, high): (u8, u8)| {
            let is_opaque = |(x, y)| {
                let cells = (low..=high).rev().map(|layer| map.cell(Pos::new(x, y, layer)));
                let mut deciding =
                    cells.filter(|it| !it.is_void()).take(if is_roofed { 255 } else { 1 });
                deciding.any(|cell| cell.blocks(Channel::SIGHT))
            };
            columns().filter(|_| low <= high).map(is_opaque).collect()
        };
        let open_to = |layer: u8| {
            let is_covered =
                |x, y, up_to: u8| is_roofed && !map.cell(Pos::new(x, y, up_to + 1)).is_void();
            columns()
                .map(|(x, y)| (layer..layers).find(|&it| is_covered(x, y, it)).unwrap_or(layers))
                .collect()
        };
        let pairs = (1..=layers).flat_map(|low| (1..=layers).map(move |high| (low, high)));
        let (opaque, open_to) = (pairs.map(opaque).collect(), (1..=layers).map(open_to).collect());
        Self { width: map.width().into(), layers, is_roofed, opaque, open_to }
    }

    #[inline]
    fn column(&self, at: Pos) -> usize {
        usize::from(at.y) * self.width + usize::from(at.x)
    }

    #[inline]
    pub fn open_to(&self, at: Pos) -> u8 {
        self.open_to[usize::from(at.layer) - 1][self.column(at)]
    }

    /// For ends that no floor covers.
    #[inline]
    pub fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let (low, high) = (from.layer.min(to.layer) - 1, from.layer.max(to.layer) - 1);
        let opaque =
            &self.opaque[usize::from(low) * usize::from(self.layers) + usize::from(high)][..];
        let (dx, dy) = (to.x as isize - from.x as isize, to.y as isize - from.y as isize);
        let (step_x, step_y) = (dx.signum(), dy.signum() * self.width as isize);
        let (mut at, end) = (self.column(from) as isize, self.column(to) as isize);
        let mut lead = dx.abs() - dy.abs();
        while at != end {
            if lead == 0 && opaque[(at + step_x) as usize] && opaque[(at + step_y) as usize] {
                return false;
            }
            let (across, down) = (isize::from(lead >= 0), isize::from(lead <= 0));
            at += across * step_x + down * step_y;
            lead += 2 * (down * dx.abs() - across * dy.abs());
            if opaque[at as usize] {
                return at == end;
            }
        }
        true
    }
}
