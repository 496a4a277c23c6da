//! What a tileset says of its tiles, and where their pictures and collision shapes are drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::data::GID_MASK;
use super::grid::Grid;
use super::node::{Node, Tag};
use super::object::Object;
use super::shape::{Point, Shape};
use crate::import::wall_names::names_collision;
use crate::input::InputError;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const AXES_SWAPPED: u32 = 1 << 29;

pub(super) struct Tileset {
    pub(super) name: String,
    /// Whether its name says that its tiles are markers, and not scenery.
    pub(super) is_for_collisions: bool,
    /// Without its tiles.
    pub(super) node: Node,
    /// The tiles that it says anything of, by their id within the set.
    pub(super) tiles: BTreeMap<u32, Node>,
    /// Why its file could not be read, if there is none.
    pub(super) missing: Option<InputError>,
}

impl Tileset {
    /// `file_stem` is its name if it has none.
    pub(super) fn new(mut node: Node, file_stem: &str) -> Result<Self, InputError> {
        let mut tiles = BTreeMap::<u32, Node>::new();
        for tile in std::mem::take(&mut node.children).into_iter().filter(|it| it.tag == Tag::Tile)
        {
            // Old JSON files list a tile's class and its properties apart.
            let entry = tiles.entry(tile.required("id")?.whole()?);
            let merged =
                entry.or_insert_with(|| Node::new(Tag::Tile, &tile.source, tile.span.clone()));
            merged.attributes.extend(tile.attributes);
            merged.properties.extend(tile.properties);
            merged.defaults.extend(tile.defaults);
            merged.children.extend(tile.children);
        }
        let name = Some(node.text("name")).filter(|name| !name.is_empty()).unwrap_or(file_stem);
        let (name, is_for_collisions) = (name.into(), names_collision(name));
        Ok(Self { name, is_for_collisions, node, tiles, missing: None })
    }
}

/// The tilesets of a map or a template, by their first tile id.
pub(super) struct Tilesets(pub(super) BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub(super) fn find(&self, gid: u32) -> Option<Tile<'_>> {
        let (first, set) = self.0.range(..=gid & GID_MASK).next_back()?;
        let id = (gid & GID_MASK) - first;
        Some(Tile { set, id, node: set.tiles.get(&id), flips: gid & !GID_MASK })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub(super) set: &'a Rc<Tileset>,
    pub(super) id: u32,
    pub(super) node: Option<&'a Node>,
    flips: u32,
}

/// Where a tile's picture is drawn, in the pixels of the screen.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    /// The top left.
    pub(super) corner: Point,
    pub(super) size: Point,
}

impl<'a> Tile<'a> {
    /// The objects of Tiled's collision editor.
    pub(super) fn shapes(self) -> impl Iterator<Item = &'a Node> {
        let groups = self.node.into_iter().flat_map(|tile| tile.children(Tag::ObjectLayer));
        groups.flat_map(|group| group.children(Tag::Object))
    }

    /// The size of its image, or of a cell if no file says.
    fn size(self, grid: Grid) -> Result<Point, InputError> {
        let side = |name: &str, of_cell: f64| {
            let own = |name| self.node.and_then(|tile| tile.attribute(name));
            let (image, tile) = (format!("image{name}"), format!("tile{name}"));
            let field = own(name).or(own(&image)).or(self.set.node.attribute(&tile));
            let side = field.map(|field| field.number()).transpose()?;
            Ok::<_, InputError>(side.filter(|&side| side >= 1.0).unwrap_or(of_cell))
        };
        Ok((side("width", grid.tile.0)?, side("height", grid.tile.1)?))
    }

    /// The picture drawn to fill `room`, above and to the right of the origin.
    fn fitted(self, room: Point, grid: Grid) -> Result<Picture, InputError> {
        let (own, set) = (self.size(grid)?, &self.set.node);
        let mut scale = (room.0 / own.0, room.1 / own.1);
        if set.text("fillmode") == "preserve-aspect-fit" {
            scale = (scale.0.min(scale.1), scale.0.min(scale.1));
        }
        let size = (own.0 * scale.0, own.1 * scale.1);
        let x = (room.0 - size.0) / 2.0 + set.number("tileoffsetx")? * scale.0;
        let y = -(room.1 + size.1) / 2.0 + set.number("tileoffsety")? * scale.1;
        Ok(if self.flips & AXES_SWAPPED == 0 {
            Picture { corner: (x, y), size }
        } else {
            Picture { corner: (x, y + size.1 - size.0), size: (size.1, size.0) }
        })
    }

    /// Its picture in the cell [0, 0] of a tile layer.
    pub(super) fn in_layer(self, grid: Grid) -> Result<Picture, InputError> {
        let is_scaled = self.set.node.text("tilerendersize") == "grid";
        let room = if is_scaled { grid.tile } else { self.size(grid)? };
        Ok(self.fitted(room, grid)?.moved(grid.picture_corner()))
    }

    /// Its picture about the position of an object of that size, before the object is turned.
    pub(super) fn as_object(self, size: Point, grid: Grid) -> Result<Picture, InputError> {
        let own = self.size(grid)?;
        let or_own = |side: f64, own: f64| if side == 0.0 { own } else { side };
        let room = (or_own(size.0, own.0), or_own(size.1, own.1));
        let (across, down) = anchor(self.set.node.text("objectalignment"), grid);
        Ok(self.fitted(room, grid)?.moved((-across * room.0, (1.0 - down) * room.1)))
    }

    /// One of its `shapes` on the screen, flipped and stretched with the picture.
    pub(super) fn place_shape(
        self,
        object: Object<'_>,
        picture: Picture,
        grid: Grid,
    ) -> Result<Shape, InputError> {
        const PIXEL: Point = (1.0, 1.0);
        let (own, set) = (self.size(grid)?, &self.set.node);
        let (outline, position) = (object.outline(PIXEL)?, object.position(PIXEL)?);
        let cell = (set.number("gridwidth")?.max(1.0), set.number("gridheight")?.max(1.0));
        let rotation = object.number("rotation")?;
        let shape = if set.text("gridorientation") == "isometric" {
            // It was drawn on one isometric cell, at the bottom left of the image.
            let editor = Grid { tile: cell, is_isometric: true };
            let on_screen = |(x, y): Point| editor.on_screen((x / cell.1, y / cell.1));
            let shape = outline.mapped(on_screen).turned(rotation).moved(on_screen(position));
            shape.moved((cell.0 / 2.0, own.1 - cell.1))
        } else {
            outline.turned(rotation).moved(position)
        };
        let flipped = |share: f64, bit| if self.flips & bit == 0 { share } else { 1.0 - share };
        // A line along the picture's edge must fall in the picture's cells.
        let inwards = if shape.is_closed { 0.0 } else { 1.0 / 1024.0 };
        let share = |at: f64, side: f64| at / side + (0.5 - at / side) * inwards;
        Ok(shape.mapped(|(x, y)| {
            let (x, y) = (share(x, own.0), share(y, own.1));
            let (x, y) = if self.flips & AXES_SWAPPED == 0 { (x, y) } else { (y, x) };
            (
                picture.corner.0 + flipped(x, FLIPPED_ACROSS) * picture.size.0,
                picture.corner.1 + flipped(y, FLIPPED_DOWN) * picture.size.1,
            )
        }))
    }
}

impl Picture {
    /// That of an object whose tile is in no tileset.
    pub(super) fn of_unknown_tile(size: Point, grid: Grid) -> Self {
        let size = if size == (0.0, 0.0) { grid.tile } else { size };
        Self { corner: (-anchor("", grid).0 * size.0, -size.1), size }
    }

    fn moved(self, by: Point) -> Self {
        Self { corner: (self.corner.0 + by.0, self.corner.1 + by.1), ..self }
    }

    /// The ground that it takes, in cells.
    pub(super) fn footprint(self, grid: Grid) -> Shape {
        let (across, down) = (self.size.0 / grid.tile.0, self.size.1 / grid.tile.1);
        if !grid.is_isometric {
            return Shape::rectangle(grid.in_cells(self.corner), (across, down));
        }
        // It stands upright, on the largest diamond that fits at its foot.
        let side = across.min(down).max(1.0);
        let foot = (self.corner.0 + self.size.0 / 2.0, self.corner.1 + self.size.1);
        let (x, y) = grid.in_cells(foot);
        Shape::rectangle((x - side, y - side), (side, side))
    }
}

/// The point of a picture that an alignment names, as shares of its width and height.
fn anchor(alignment: &str, grid: Grid) -> Point {
    let share = |start: &str, end: &str| match alignment {
        _ if alignment.contains(start) => 0.0,
        _ if alignment.contains(end) => 1.0,
        _ => 0.5,
    };
    match alignment {
        "" | "unspecified" => (if grid.is_isometric { 0.5 } else { 0.0 }, 1.0),
        _ => (share("left", "right"), share("top", "bottom")),
    }
}
