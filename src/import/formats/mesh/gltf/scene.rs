//! The tree of nodes, and where it puts each.

use std::array::from_fn;

use super::json::{Document, Node, entry, within};
use crate::import::formats::mesh::names::{Choice, Names};
use crate::import::formats::mesh::triangles::{Point, cross, dot};
use crate::input::InputError;

/// Where the three axes go, and then the origin.
#[derive(Clone, Copy)]
pub(super) struct Transform([Point; 4]);

impl Transform {
    pub(super) const NONE: Self =
        Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    pub(super) fn new(
        translation: Option<Point>,
        rotation: Option<[f64; 4]>,
        scale: Option<Point>,
    ) -> Self {
        let [x, y, z, w] = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        // Files round a quaternion, so that its length is not quite 1.
        let two = 2.0 / (x * x + y * y + z * z + w * w).max(f64::MIN_POSITIVE);
        let turned = [
            [1.0 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)],
            [two * (x * y - z * w), 1.0 - two * (x * x + z * z), two * (y * z + x * w)],
            [two * (x * z + y * w), two * (y * z - x * w), 1.0 - two * (x * x + y * y)],
        ];
        let scale = scale.unwrap_or([1.0; 3]);
        let [a, b, c] = from_fn(|axis| turned[axis].map(|part| part * scale[axis]));
        Self([a, b, c, translation.unwrap_or_default()])
    }

    fn of(node: &Node) -> Self {
        match &node.matrix {
            Some(matrix) => Self(from_fn(|column| from_fn(|row| matrix[4 * column + row]))),
            None => Self::new(node.translation, node.rotation, node.scale),
        }
    }

    fn direction(&self, direction: Point) -> Point {
        from_fn(|row| dot(from_fn(|column| self.0[column][row]), direction))
    }

    pub(super) fn point(&self, point: Point) -> Point {
        let turned = self.direction(point);
        from_fn(|axis| turned[axis] + self.0[3][axis])
    }

    /// First `inner`, and then this.
    pub(super) fn after(&self, inner: &Self) -> Self {
        let [a, b, c] = from_fn(|axis| self.direction(inner.0[axis]));
        Self([a, b, c, self.point(inner.0[3])])
    }

    /// Whether it turns anticlockwise corners into clockwise ones.
    pub(super) fn mirrors(&self) -> bool {
        dot(cross(self.0[0], self.0[1]), self.0[2]) < 0.0
    }
}

/// A node that has a mesh.
pub(super) struct Placed {
    pub(super) node: usize,
    pub(super) mesh: usize,
    pub(super) transform: Transform,
    /// By its name and those of the nodes above it.
    pub(super) choice: Choice,
}

/// The meshes of the file's default scene, or else of its first, or else of all its nodes.
pub(super) fn place(document: &Document, names: &mut Names<'_>) -> Result<Vec<Placed>, InputError> {
    let parents = parents(&document.nodes)?;
    let mut roots = match document.scene.or((!document.scenes.is_empty()).then_some(0)) {
        Some(scene) => entry(&document.scenes, "scene", scene)?.nodes.clone(),
        None => (0..parents.len()).filter(|&node| parents[node].is_none()).collect(),
    };
    // A node that a scene lists as well as its parent is placed once, under that parent.
    roots.sort_by_key(|&root| parents.get(root).is_some_and(Option::is_none));
    let mut waiting =
        Vec::from_iter(roots.iter().map(|&it| (it, Transform::NONE, Choice::default())));
    let (mut placed, mut is_seen) = (Vec::new(), vec![false; parents.len()]);
    while let Some((index, outer, choice)) = waiting.pop() {
        let node = entry(&document.nodes, "node", index)?;
        if !std::mem::replace(&mut is_seen[index], true) {
            let transform = outer.after(&Transform::of(node));
            let choice = choice.max(names.choose(&node.name));
            placed.extend(node.mesh.map(|mesh| Placed { node: index, mesh, transform, choice }));
            waiting.extend(node.children.iter().map(|&child| (child, transform, choice)));
        }
    }
    Ok(placed)
}

/// The parent of each node, if they all make trees.
fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, InputError> {
    let here = |index: usize, error| within("node", index, &nodes[index].name, error);
    let (mut parents, mut parent_counts) = (vec![None; nodes.len()], vec![0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            entry(nodes, "node", child).map_err(|error| here(index, error))?;
            parents[child] = Some(index);
            parent_counts[child] += 1_usize;
        }
    }
    let shared = parent_counts.iter().position(|&count| count > 1);
    // Taking away the nodes that have no parent left, again and again, leaves only circles and
    // what hangs from them.
    let mut free = Vec::from_iter((0..nodes.len()).filter(|&node| parent_counts[node] == 0));
    while let Some(node) = free.pop() {
        for &child in &nodes[node].children {
            parent_counts[child] -= 1;
            free.extend((parent_counts[child] == 0).then_some(child));
        }
    }
    match (parent_counts.iter().position(|&count| count > 0), shared) {
        (Some(node), _) => Err(here(node, InputError::new("it is in or under a circle of nodes"))),
        (_, Some(node)) => Err(here(node, InputError::new("it has more than one parent"))),
        (None, None) => Ok(parents),
    }
}
