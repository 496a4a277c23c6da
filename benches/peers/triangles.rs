//! Sight by casting rays at a level's triangles, as a physics library does it. Its answers differ
//! a little from those of cells.

use layersim::place::WorldTransform;
use layersim::{Map, Pos};
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

pub struct Triangles {
    mesh: TriMesh,
    width: usize,
    /// By layer, then by column.
    eyes: Vec<Vec<Vector>>,
}

impl Triangles {
    /// `text` is the OBJ file that `map` was made from, whose y is up.
    pub fn of_obj(map: &Map, text: &str, metres_a_unit: f32) -> Self {
        let (mut corners, mut faces) = (Vec::new(), Vec::new());
        for mut words in text.lines().map(str::split_whitespace) {
            match words.next() {
                Some("v") => corners
                    .push(Vector::from_slice(&Vec::from_iter(words.map(|it| it.parse().unwrap())))),
                Some("f") => {
                    let index =
                        |word: &str| word.split('/').next().unwrap().parse::<u32>().unwrap() - 1;
                    let face = Vec::from_iter(words.map(index));
                    faces.extend(face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
                }
                _ => {}
            }
        }
        let world = WorldTransform::of(map).unwrap();
        let eye = |at| {
            Vector::from_array(world.point(map, at).map(|it| it as f32))
                + Vector::Y * 1.6 / metres_a_unit
        };
        Self::new(map, TriMesh::new(corners, faces).unwrap(), eye)
    }

    /// Two triangles between the middles of every four cells of layer 1. A cell is 10 units wide.
    pub fn of_ground(map: &Map) -> Self {
        let floor = |at: Pos| {
            Vector::new(10.0 * f32::from(at.x), map.floor(at) as f32, 10.0 * f32::from(at.y))
        };
        let corners = cells(map, 1).map(floor).collect();
        let (width, inner) =
            (u32::from(map.width()), cells(map, 1).filter(|at| at.x > 0 && at.y > 0));
        let squares = inner.map(|at| u32::from(at.y) * width + u32::from(at.x));
        let faces = squares.flat_map(|last| {
            [[last, last - 1, last - width], [last - 1, last - width - 1, last - width]]
        });
        Self::new(map, TriMesh::new(corners, faces.collect()).unwrap(), |at| {
            floor(at) + Vector::Y * f32::from(map.eye())
        })
    }

    fn new(map: &Map, mesh: TriMesh, eye: impl Fn(Pos) -> Vector) -> Self {
        let eyes = (1..=map.top_layer()).map(|layer| cells(map, layer).map(&eye).collect());
        Self { mesh, width: map.width().into(), eyes: eyes.collect() }
    }

    #[inline]
    pub fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let eye = |at: Pos| {
            self.eyes[usize::from(at.layer) - 1][usize::from(at.y) * self.width + usize::from(at.x)]
        };
        from == to
            || !self.mesh.intersects_local_ray(&Ray::new(eye(from), eye(to) - eye(from)), 1.0)
    }
}

fn cells(map: &Map, layer: u8) -> impl Iterator<Item = Pos> {
    (0..map.height()).flat_map(move |y| (0..map.width()).map(move |x| Pos::new(x, y, layer)))
}
