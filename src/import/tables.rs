//! The `[map]`, `[sight]` and `[channels.NAME]` tables as they are written. The comments on their
//! keys are what editors show from the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::heightmap::HeightmapTable;
use super::mesh_table::MeshTable;
use super::values::{AreaValue, LayerValue, OffsetValue, PosValue, SizeValue, WorldPoint};
use crate::input::{ShortOr, Spanned, Whole, named_value};
use crate::map::{Cell, CrossLayer};

/// The map: a file, a size or a generator, and what is drawn over it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [map] table")]
pub(crate) struct MapTable {
    /// A whole map: a mesh, Moving AI, Tiled, LDtk, PNG, PGM, text rows, a saved map, or a TOML
    /// file with a `[map]`.
    pub(super) file: Option<Spanned<String>>,
    /// Open ground of this size on layer 1.
    pub(super) size: Option<Spanned<SizeValue>>,
    /// A generated city or tower.
    pub(super) generate: Option<Spanned<GenerateTable>>,
    /// Terrain from a grey PNG, as layer 1.
    pub(super) heightmap: Option<Spanned<HeightmapTable>>,
    /// The height of one layer, for the `ray` rule. Default: 30.
    pub(super) storey: Option<Spanned<Whole<u16>>>,
    /// How far above its cell's floor a line ends under `ray`. At least 1. Default: 16.
    pub(super) eye: Option<Spanned<Whole<u16>>>,
    /// Whether diagonal steps are allowed. Default: false.
    pub(super) diagonal: Option<bool>,
    /// Drawn in order over `file`, `size`, `generate` or `heightmap`, or on their own.
    #[serde(default)]
    pub(super) layers: Vec<Spanned<LayerTable>>,
    /// What a character of text rows, or a colour "#rrggbb" of a PNG, stands for.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, CellEntry>")]
    pub(super) legend: BTreeMap<Spanned<String>, Spanned<CellEntry>>,
    /// Links between neighbouring cells on different layers.
    #[serde(default)]
    pub(super) ramps: Vec<Spanned<JoinTable>>,
    /// Single steps between any two cells: lifts, warps, stairs in one column.
    #[serde(default)]
    pub(super) portals: Vec<Spanned<JoinTable>>,
    /// Single links to overwrite.
    #[serde(default)]
    pub(super) links: Vec<LinkTable>,
    /// Names that serve wherever a position or an area is wanted.
    #[serde(default)]
    pub(super) places: BTreeMap<String, Spanned<ShortOr<PosValue, PlaceTable>>>,
    /// How to read the Tiled files that this file names.
    #[serde(default)]
    pub(super) tiled: TiledTable,
    /// How to read the LDtk projects that this file names.
    pub(super) ldtk: Option<LdtkTable>,
    /// Thresholds for the greys of the PGM and PNG pictures that this file names.
    pub(super) occupancy: Option<OccupancyTable>,
    /// How to read the mesh that `file` names.
    pub(super) mesh: Option<MeshTable>,
}

/// A seeded map that needs no file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"city\", size = 512 }")]
pub(super) struct GenerateTable {
    pub(super) kind: GeneratorValue,
    /// Default: 512 for a city, 48 for a tower.
    pub(super) size: Option<SizeValue>,
    /// The floors of a tower. Default: 8.
    pub(super) floors: Option<Spanned<Whole<u8>>>,
    /// The map's own seed, apart from the scenario's. Default: 0.
    pub(super) seed: Option<Whole<u64>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Generator {
    City,
    Tower,
}

named_value!(
    GeneratorValue(Generator),
    "kind of map",
    [("city", Generator::City), ("tower", Generator::Tower)]
);

/// Cells to draw, from `rows` or from a `file`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[map.layers]] table")]
pub(super) struct LayerTable {
    /// Default: one above the highest so far.
    pub(super) layer: Option<LayerValue>,
    /// Where the first character goes. Default: `[0, 0]`.
    pub(super) at: Option<OffsetValue>,
    /// The floor of the cells that this draws. Default: (layer - 1) x `storey`.
    pub(super) floor: Option<Whole<u16>>,
    /// A line a row and a character a cell. A space leaves what is there.
    pub(super) rows: Option<Spanned<String>>,
    /// Text rows, a PNG, a PGM, a Tiled map, an LDtk project or a Moving AI map.
    pub(super) file: Option<Spanned<String>>,
    /// How to read this Tiled file, where that differs from `[map.tiled]`.
    pub(super) tiled: Option<Spanned<TiledTable>>,
    /// How to read this LDtk project, where that differs from `[map.ldtk]`.
    pub(super) ldtk: Option<Spanned<LdtkTable>>,
}

pub(super) type Names = Vec<Spanned<String>>;

/// How to read Tiled files. A Tiled layer is named by its name, its group's, or `group/name`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of Tiled settings")]
pub(super) struct TiledTable {
    /// The Tiled layers that count. Default: all, hidden ones too.
    pub(super) layers: Option<Names>,
    /// The Tiled layers that make up each of our layers, from the lowest.
    pub(super) levels: Option<Vec<Names>>,
    /// The Tiled layers in which everything is a wall. Default: those with `collision` in the name.
    pub(super) walls: Option<Names>,
    /// The cell that a true property, or a class, of each name makes. "name=value" is any value.
    #[serde(default)]
    pub(super) properties: BTreeMap<String, Spanned<CellEntry>>,
    /// The cell that the objects of each name make. A number after an object's name is left out.
    #[serde(default)]
    pub(super) objects: BTreeMap<String, Spanned<CellEntry>>,
    /// The cell that "tileset:id", or every tile of "tileset", makes. In a CSV layer: "id".
    #[serde(default)]
    pub(super) tiles: BTreeMap<String, Spanned<CellEntry>>,
    /// The cell that tiles' collision shapes make, by their or their object's class or name, or `all`.
    #[serde(default)]
    pub(super) shapes: BTreeMap<String, Spanned<CellEntry>>,
    /// Names that look like collision data and are not, so that nothing warns of them.
    pub(super) dismiss: Option<Names>,
    /// The file with the classes and enums. Default: the nearest `.tiled-project` above the map.
    pub(super) project: Option<Spanned<String>>,
    /// The cell where there is no tile. Default: floor on layer 1, void above.
    pub(super) empty: Option<Spanned<CellEntry>>,
}

impl TiledTable {
    pub(super) fn is_empty(&self) -> bool {
        let Self { layers, levels, walls, properties, objects, tiles, shapes, .. } = self;
        [layers, walls, &self.dismiss].iter().all(|names| names.is_none())
            && [properties, objects, tiles, shapes].iter().all(|rules| rules.is_empty())
            && levels.is_none()
            && self.project.is_none()
            && self.empty.is_none()
    }
}

/// How to read LDtk projects.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of LDtk settings")]
pub(super) struct LdtkTable {
    /// The world to read. Default: the first.
    pub(super) world: Option<Spanned<String>>,
    /// The levels to read. Default: all of that world.
    pub(super) levels: Option<Spanned<Vec<Spanned<String>>>>,
    /// The side of a cell, in pixels. Default: the finest of the layers that make cells.
    #[schemars(extend("minimum" = 1))]
    pub(super) grid: Option<Spanned<Whole<u16>>>,
    /// The cell that each layer, IntGrid value, entity or tag makes. A value can be "Layer/2" too.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, CellEntry>")]
    pub(super) cells: BTreeMap<Spanned<String>, Spanned<CellEntry>>,
    /// Names that make no cell and get no warning.
    #[serde(default)]
    pub(super) dismiss: Vec<Spanned<String>>,
    /// The cell where nothing in a level makes one. Default: floor.
    pub(super) empty: Option<Spanned<CellEntry>>,
}

/// How to read the greys of a scanned map. Darkness runs from 0 for white to 1 for black.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of thresholds")]
pub(super) struct OccupancyTable {
    /// What is at least this dark is a wall. Default: 0.65.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub(super) occupied_thresh: Option<Spanned<f64>>,
    /// What is at most this dark is floor. Default: 0.196.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub(super) free_thresh: Option<Spanned<f64>>,
    /// Whether black and white change places. Default: false.
    #[serde(default)]
    pub(super) negate: bool,
    /// The cell for the greys between the thresholds. Default: wall.
    pub(super) unknown: Option<Spanned<CellEntry>>,
}

/// A cell by its name, or by its properties.
pub(super) type CellEntry = ShortOr<CellValue, CellTable>;

pub(crate) const CELL_NAMES: [(&str, Cell); 10] = [
    ("floor", Cell::FLOOR),
    ("wall", Cell::WALL),
    ("window", Cell::WINDOW),
    ("water", Cell::WATER),
    ("bush", Cell::BUSH),
    ("door", Cell::DOOR),
    ("closed-door", Cell::DOOR.with_door_open(false)),
    ("stairs-up", Cell::STAIRS_UP),
    ("stairs-down", Cell::STAIRS_DOWN),
    ("void", Cell::VOID),
];

named_value!(CellValue(Cell), "kind of cell", CELL_NAMES);

/// A kind of cell.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CellTable {
    /// Whether one can step into it. A door, or an entry with only heights, may leave this out.
    pub(super) walk: Option<bool>,
    /// The channels that it blocks, or `["all"]`. Default: none, and all for a door.
    pub(super) blocks: Option<Vec<Spanned<String>>>,
    /// A door blocks only while it is closed. With `walk = false` it starts closed.
    #[serde(default)]
    pub(super) door: bool,
    /// In a legend: what is added to the layer's floor, for steps and mounds. Default: 0.
    pub(super) raise: Option<Whole<u16>>,
    /// In a legend: how thick the ground is. Default: endless on layer 1, else 2 + `raise`.
    pub(super) depth: Option<Whole<u16>>,
    /// In a legend: how tall the wall, bush or door on the floor is. Default: `storey`.
    pub(super) height: Option<Whole<u16>>,
}

/// Two cells that one step joins.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { from = [2, 0, 1], to = [2, 1, 2] }")]
pub(crate) struct JoinTable {
    pub from: Spanned<PosValue>,
    pub to: Spanned<PosValue>,
    /// Whether there is no step back.
    #[serde(default)]
    pub one_way: bool,
}

/// For each direction named, the layer on which a step from `at` lands, or 0 to block it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { at = [1, 1, 1], east = 2 }")]
pub(super) struct LinkTable {
    pub(super) at: Spanned<PosValue>,
    pub(super) north: Option<Spanned<Whole<u8>>>,
    pub(super) east: Option<Spanned<Whole<u8>>>,
    pub(super) south: Option<Spanned<Whole<u8>>>,
    pub(super) west: Option<Spanned<Whole<u8>>>,
    /// Declares that these links are meant to work one way, so that `check` accepts them.
    #[serde(default)]
    pub(super) one_way: bool,
}

/// A named rectangle, or a named point of the world.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PlaceTable {
    pub(super) area: Option<Spanned<AreaValue>>,
    /// The layer of `area`. Default: 1.
    pub(super) layer: Option<LayerValue>,
    /// A point in the units and axes of the mesh or heightmap.
    pub(super) world: Option<WorldPoint>,
}

/// The line rule.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table that may have the key `cross_layer`")]
pub(crate) struct SightTable {
    /// What holds for a line between different layers. Default: top-down.
    pub(super) cross_layer: Option<CrossLayerValue>,
}

named_value!(
    CrossLayerValue(CrossLayer),
    "cross-layer rule",
    [
        ("top-down", CrossLayer::TopDown),
        ("roofed", CrossLayer::Roofed),
        ("isolated", CrossLayer::Isolated),
        ("ray", CrossLayer::Ray),
    ]
);

/// The line rule of single channels. A name that is not built in adds a channel.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct ChannelTables(
    #[schemars(with = "BTreeMap<String, SightTable>")]
    pub(super)  BTreeMap<Spanned<String>, SightTable>,
);
