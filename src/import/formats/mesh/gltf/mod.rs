//! glTF 2, as text or as GLB.

mod accessor;
mod buffers;
mod json;
mod scene;

use std::path::Path;

use accessor::{Accessors, Numbers};
use buffers::Buffers;
use json::{Document, Node, Primitive, entry, within};
use scene::{Placed, Transform};

use super::names::Names;
use super::triangles::{Kind, Triangle, check_coordinate, check_count};
use crate::input::{FileReader, InputError, Source, quoted_list};

/// The extensions that move or shape triangles, and are read.
const UNDERSTOOD: [&str; 2] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];
/// An extension with one of these in its name leaves the triangles as they are.
const HARMLESS: [&str; 9] = [
    "_material",
    "_texture",
    "_light",
    "_audio",
    "_animation",
    "_physics",
    "_xmp",
    "_visibility",
    "GODOT_single_root",
];

pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    names: &mut Names<'_>,
    files: &FileReader,
) -> Result<Vec<Triangle>, InputError> {
    let (json, binary) = buffers::split(bytes)?;
    let source = Source::decode(path, json)?;
    let document = &Document::parse(&source)?;
    check_extensions(document)?;
    let buffers = Buffers::new(&document.buffers, binary, &source, files);
    let reader = Reader { document, accessors: Accessors { document, buffers } };
    let placed = scene::place(document, names)?;
    let in_node =
        |it: &Placed, error| within("node", it.node, &document.nodes[it.node].name, error);

    // Everything is counted before any triangle is made, since instances multiply.
    let (mut surfaces, mut count) = (Vec::new(), 0_usize);
    for placed in &placed {
        let found = reader.surfaces(placed, names).map_err(|error| in_node(placed, error))?;
        for surface in found {
            // One that is empty or left out counts too, which bounds the work.
            let triangles =
                surface.map_or(0, |it| it.triangles.max(1).saturating_mul(it.instances));
            count = count.saturating_add(triangles.max(1));
            check_count(count)?;
            surfaces.extend(surface);
        }
    }
    let mut triangles = Vec::with_capacity(count);
    for surface in &surfaces {
        reader.add(surface, &mut triangles).map_err(|error| in_node(surface.placed, error))?;
    }
    Ok(triangles)
}

fn check_extensions(document: &Document) -> Result<(), InputError> {
    let is_unknown = |name: &&String| {
        !UNDERSTOOD.contains(&name.as_str()) && !HARMLESS.iter().any(|word| name.contains(word))
    };
    let unknown: Vec<_> = document.extensions_required.iter().filter(is_unknown).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let (unknown, all) = (quoted_list(&unknown), quoted_list(&document.extensions_required));
    Err(InputError::new(format!("the file needs an extension that cannot be read: {unknown}"))
        .with_help(format!("it requires {all}; export it again, without compression")))
}

#[derive(Clone, Copy)]
enum Mode {
    List,
    Strip,
    Fan,
}

impl Mode {
    /// The places of a triangle's corners in the list of indices.
    fn corners(self, triangle: usize) -> [usize; 3] {
        match self {
            Self::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Self::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Self::Fan => [triangle + 1, triangle + 2, 0],
        }
    }
}

/// The triangles of one primitive at one node.
#[derive(Clone, Copy)]
struct Surface<'a> {
    placed: &'a Placed,
    positions: usize,
    indices: Option<usize>,
    mode: Mode,
    kind: Kind,
    triangles: usize,
    instances: usize,
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
}

impl Reader<'_> {
    /// One for each primitive: `None` if it is left out, or is points or lines.
    fn surfaces<'a>(
        &self,
        placed: &'a Placed,
        names: &mut Names<'_>,
    ) -> Result<Vec<Option<Surface<'a>>>, InputError> {
        let Document { meshes, materials, accessors, nodes, .. } = self.document;
        let length = |index| entry(accessors, "accessor", index).map(|accessor| accessor.count);
        let mesh = entry(meshes, "mesh", placed.mesh)?;
        let choice = placed.choice.max(names.choose(&mesh.name));
        let copies = nodes[placed.node].extensions.instances.as_ref();
        let first = copies.and_then(|copies| copies.attributes.values().next());
        let instances = first.map_or(Ok(1), |&index| length(index))?;
        let surface = |&Primitive { ref attributes, indices, material, mode }| {
            let material = material.and_then(|index| materials.get(index));
            let choice = material.map_or(choice, |it| choice.max(names.choose(&it.name)));
            let (Some(kind), Some(positions)) = (names.kind(choice), attributes.position) else {
                return Ok(None);
            };
            let corners = length(indices.unwrap_or(positions))?;
            let (mode, triangles) = match mode.unwrap_or(4) {
                0..4 => return Ok(None),
                4 if corners % 3 == 0 => (Mode::List, corners / 3),
                4 => return Err(InputError::new(format!("{corners} corners are not triangles"))),
                5 => (Mode::Strip, corners.saturating_sub(2)),
                6 => (Mode::Fan, corners.saturating_sub(2)),
                other => return Err(InputError::new(format!("unknown primitive `mode` {other}"))),
            };
            Ok(Some(Surface { placed, positions, indices, mode, kind, triangles, instances }))
        };
        mesh.primitives.iter().map(surface).collect()
    }

    fn add(&self, surface: &Surface<'_>, triangles: &mut Vec<Triangle>) -> Result<(), InputError> {
        let positions = self.accessors.get::<3>(surface.positions)?;
        let indices = surface.indices.map(|index| self.accessors.get::<1>(index)).transpose()?;
        let node = &self.document.nodes[surface.placed.node];
        for instance in 0..surface.instances {
            let transform = surface.placed.transform.after(&self.instance(node, instance)?);
            let corner = |place: usize| {
                let index = indices.as_ref().map_or(place, |it| it.get(place)[0] as usize);
                let point = transform.point(element(&positions, "vertex", index)?);
                point
                    .iter()
                    .try_for_each(|&it| check_coordinate(it).map(drop))
                    .map_err(InputError::new)?;
                Ok::<_, InputError>(point)
            };
            for triangle in 0..surface.triangles {
                let [a, b, c] = surface.mode.corners(triangle).map(corner);
                let corners = if transform.mirrors() { [a?, c?, b?] } else { [a?, b?, c?] };
                triangles.push(Triangle { corners, kind: surface.kind });
            }
        }
        Ok(())
    }

    /// Where one copy of a node's mesh goes, within the node.
    fn instance(&self, node: &Node, index: usize) -> Result<Transform, InputError> {
        let Some(copies) = &node.extensions.instances else { return Ok(Transform::NONE) };
        let accessor = |name| copies.attributes.get(name).copied();
        Ok(Transform::new(
            self.of_instance(accessor("TRANSLATION"), index)?,
            self.of_instance(accessor("ROTATION"), index)?,
            self.of_instance(accessor("SCALE"), index)?,
        ))
    }

    fn of_instance<const N: usize>(
        &self,
        accessor: Option<usize>,
        index: usize,
    ) -> Result<Option<[f64; N]>, InputError> {
        accessor.map(|it| element(&self.accessors.get(it)?, "instance", index)).transpose()
    }
}

fn element<const N: usize>(
    numbers: &Numbers<'_, N>,
    what: &str,
    index: usize,
) -> Result<[f64; N], InputError> {
    let count = numbers.count;
    (index < count).then(|| numbers.get(index)).ok_or_else(|| {
        InputError::new(format!("the {what} index {index} is out of range: there are {count}"))
    })
}
