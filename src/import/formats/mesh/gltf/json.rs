//! The part of a glTF document that gives shapes their places. The rest is not even checked, so
//! textures, animations and the like may be missing or wrong.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::input::{InputError, Source};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF 2 document")]
pub(super) struct Document {
    #[serde(rename = "asset")]
    _asset: Asset,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Asset {
    #[serde(default, rename = "version", deserialize_with = "check_version")]
    _version: (),
}

/// Another major version may give the same keys other meanings.
fn check_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    let version = serde_json::Value::deserialize(deserializer)?.to_string();
    match version.trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        _ => Err(serde::de::Error::custom(format!("its version is {version}"))),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: String,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instances: Option<Instances>,
}

#[derive(Deserialize)]
pub(super) struct Instances {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Attributes {
    #[serde(rename = "POSITION")]
    pub position: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Material {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one of their own.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    pub(super) fn parse(source: &Source) -> Result<Self, InputError> {
        serde_json::from_str(source.text()).map_err(|error| {
            // The column counts bytes.
            let at = source.offset_of(error.line(), 1) + error.column().saturating_sub(1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = if error.is_eof() { "the file is cut short" } else { cause };
            source.error(at..at + 1, format!("this is not sound glTF 2: {cause}"))
        })
    }
}

/// The entry that an index names in one of the document's lists.
pub(super) fn entry<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T, InputError> {
    list.get(index).ok_or_else(|| {
        let count = list.len();
        InputError::new(format!("the {what} index {index} is out of range: the file has {count}"))
    })
}

/// Says in which entry an error was found.
pub(super) fn within(what: &str, index: usize, name: &str, error: InputError) -> InputError {
    let name = if name.is_empty() { String::new() } else { format!(" (`{name}`)") };
    error.within(format!("{what} {index}{name}"))
}
