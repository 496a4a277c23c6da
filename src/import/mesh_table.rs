//! The `[map.mesh]` table as it is written. The comments on its keys are what editors show.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::{OptionalKey, Source, Spanned, Warning, named_value};

/// How triangles become cells. Lengths are in metres; points are in the mesh's units and axes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [map.mesh] table")]
pub(super) struct MeshTable {
    /// Metres in a unit of the mesh. Default: 1.
    pub(super) scale: OptionalKey<f64>,
    /// The axis that points up. Default: y.
    pub(super) up: Option<UpValue>,
    /// The side of a cell. Default: 0.5.
    pub(super) cell: OptionalKey<f64>,
    /// How far over a floor lines end. Default: 1.6.
    pub(super) eye: OptionalKey<f64>,
    /// What a body needs over a floor. Default: 1.8.
    pub(super) headroom: OptionalKey<f64>,
    /// The highest step between neighbouring cells. Default: 0.6.
    pub(super) climb: OptionalKey<f64>,
    /// The steepest ground, in degrees. Default: 46.
    pub(super) slope: OptionalKey<f64>,
    /// Only ground that is reached from these points is walkable. Default: all ground is.
    pub(super) start: OptionalKey<Vec<Spanned<Vec<f64>>>>,
    /// The nodes, meshes and materials to leave out. `*` stands for any text.
    #[serde(default)]
    pub(super) skip: Vec<Spanned<String>>,
    /// For such names, what they are made of: glass, foliage, water, door, wall, floor, or a
    /// character of the legend. The longest name that matches counts.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>")]
    pub(super) kinds: BTreeMap<Spanned<String>, Spanned<String>>,
    /// Set by the reader of a mesh.
    #[serde(skip)]
    pub(super) used: OnceLock<()>,
}

named_value!(UpValue(bool), "up axis", [("y", false), ("z", true)]);

impl MeshTable {
    pub(super) fn unused_warning(&self, source: &Source) -> Option<Warning> {
        let message = format!("`[map.mesh]` does nothing, as {} names no mesh", source.name());
        self.used.get().is_none().then(|| Warning::new("unused-keys", None, message))
    }
}
