//! glTF and GLB files as exporters write them, and as they go wrong.

use base64::prelude::{BASE64_STANDARD, Engine};
use layersim::Map;
use serde_json::{Value, json};

use crate::common::{Level, Loaded, assert_refused, floor_at, load};
use crate::dice::Dice;

/// A square of 8 m that faces up, in the order of a fan.
const SQUARE: [f32; 12] = [0., 0., 0., 0., 0., 8., 8., 0., 8., 8., 0., 0.];

#[derive(Clone)]
struct File {
    json: Value,
    buffer: Vec<u8>,
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl File {
    fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Ground", "mesh": 0 }],
            "meshes": [{ "name": "Plane", "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
            "materials": [{ "name": "Grass", "pbrMetallicRoughness": { "baseColorTexture": { "index": 9 } } }],
            "images": [{ "uri": "gone.png" }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let file = Self { json, buffer: Vec::new() };
        file.accessor(&floats(&SQUARE), 5126, "VEC3", 4).accessor(
            &[0, 1, 2, 0, 2, 3],
            5121,
            "SCALAR",
            6,
        )
    }

    /// Adds one, with a view of the same number.
    fn accessor(mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> Self {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let accessor = json!({ "bufferView": views.len(), "componentType": component, "type": shape, "count": count });
        views.push(
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }),
        );
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.buffer.extend(bytes);
        self
    }

    fn with(mut self, path: &str, value: Value) -> Self {
        *path.split('/').fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        }) = value;
        self
    }

    /// Sets a key of the one primitive.
    fn drawing(self, key: &str, value: Value) -> Self {
        self.with(&format!("meshes/0/primitives/0/{key}"), value)
    }

    fn glb(&self) -> Vec<u8> {
        let chunk = |name: &[u8], data: &[u8], pad| {
            let mut data = data.to_vec();
            data.resize(data.len().next_multiple_of(4), pad);
            [&(data.len() as u32).to_le_bytes(), name, &data].concat()
        };
        let chunks = [
            chunk(b"JSON", self.json.to_string().as_bytes(), b' '),
            chunk(b"BIN\0", &self.buffer, 0),
        ]
        .concat();
        [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
    }

    fn load(&self, settings: &str) -> Loaded {
        load(&[("level.glb", &self.glb())], settings)
    }

    /// As text, with the buffer in `my level.bin`.
    fn load_text(&self, uri: &str) -> Loaded {
        let text = format!("{:#}", self.clone().with("buffers/0/uri", json!(uri)).json);
        load(&[("level.gltf", text.as_bytes()), ("my level.bin", &self.buffer)], "")
    }

    #[track_caller]
    fn map(&self) -> Map {
        self.load("").unwrap().map
    }
}

#[test]
fn a_buffer_is_in_the_file_in_its_text_or_beside_it() {
    let (file, expected) = (File::square(), Level::ground(8.0).map(""));
    assert!(file.map() == expected);
    assert!(load(&[("level.bytes", &file.glb())], "").unwrap().map == expected);
    let data =
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&file.buffer));
    for uri in [&data, "my%20level.bin", "./my level.bin"] {
        assert!(file.load_text(uri).unwrap().map == expected, "{uri}");
    }
}

/// The square once more, 3 m up, where it is a floor only if it faces up.
fn doubled(file: File) -> File {
    let nodes = json!([{ "mesh": 0 }, { "name": "Deck", "mesh": 0, "translation": [0, 3, 0] }]);
    file.with("nodes", nodes).with("scenes/0/nodes", json!([0, 1]))
}

#[test]
fn every_way_to_store_triangles_gives_one_map() {
    let square = File::square;
    let corners = |order: &[usize]| {
        floats(&Vec::from_iter(order.iter().flat_map(|&it| SQUARE[3 * it..][..3].to_vec())))
    };
    let wide = |size| {
        Vec::from_iter(
            [0_u32, 1, 2, 0, 2, 3].iter().flat_map(|it| it.to_le_bytes()[..size].to_vec()),
        )
    };
    let interleaved = Vec::from_iter(SQUARE.chunks(3).flat_map(|it| [&[f32::NAN], it].concat()));
    let shorts = Vec::from_iter(SQUARE.iter().flat_map(|&it| (it as i16).to_le_bytes()));
    let sparse = json!({ "count": 3, "indices": { "bufferView": 2, "componentType": 5121 }, "values": { "bufferView": 0, "byteOffset": 12 } });
    let files = [
        square().accessor(&wide(2), 5123, "SCALAR", 6).drawing("indices", json!(2)),
        square().accessor(&wide(4), 5125, "SCALAR", 6).drawing("indices", json!(2)),
        square().drawing("indices", Value::Null).drawing("mode", json!(6)),
        square()
            .accessor(&[0, 1, 3, 2], 5121, "SCALAR", 4)
            .drawing("indices", json!(2))
            .drawing("mode", json!(5)),
        (square().accessor(&corners(&[0, 1, 2, 0, 2, 3]), 5126, "VEC3", 6))
            .drawing("indices", Value::Null)
            .drawing("attributes/POSITION", json!(2)),
        (square().accessor(&floats(&interleaved), 5126, "VEC3", 4))
            .with("bufferViews/2/byteStride", json!(16))
            .with("accessors/2/byteOffset", json!(4))
            .drawing("attributes/POSITION", json!(2)),
        (square().accessor(&shorts, 5122, "VEC3", 4).drawing("attributes/POSITION", json!(2)))
            .with("extensionsRequired", json!(["KHR_mesh_quantization", "EXT_texture_webp"])),
        (square().accessor(&[1, 2, 3], 5121, "SCALAR", 3))
            .with("accessors/0/bufferView", Value::Null)
            .with("accessors/0/sparse", sparse),
    ];
    let expected = Level::ground(8.0).sheet([0.0, 8.0], 3.0, [0.0, 8.0]).map("");
    for (number, file) in files.into_iter().enumerate() {
        assert!(doubled(file).map() == expected, "file {number}");
    }
}

#[test]
fn nodes_move_turn_and_mirror_their_children() {
    let quarter = [0.0, 0.70710677, 0.0, 0.70710677];
    for (outer, inner, x, z) in [
        (
            json!({ "translation": [1, 0, 0] }),
            json!({ "scale": [0.5, 1, 0.25] }),
            [1.0, 5.0],
            [0.0, 2.0],
        ),
        (
            json!({ "rotation": quarter }),
            json!({ "translation": [1, 0, 0] }),
            [0.0, 8.0],
            [-9.0, -1.0],
        ),
        (json!({ "scale": [-1, 1, 1] }), json!({}), [-8.0, 0.0], [0.0, 8.0]),
        (json!({ "scale": [-1, 1, 1] }), json!({ "scale": [1, 1, -1] }), [-8.0, 0.0], [-8.0, 0.0]),
        (
            json!({}),
            json!({ "matrix": [0, 0, 1, 0, 0, 1, 0, 0, 0.5, 0, 0, 0, 2, 0, 1, 1] }),
            [2.0, 6.0],
            [1.0, 9.0],
        ),
    ] {
        let nodes =
            json!([{ "mesh": 0 }, { "translation": [0, 3, 0], "children": [2] }, outer, inner]);
        let file = doubled(File::square()).with("nodes", nodes);
        let file = file.with("nodes/2/children", json!([3])).with("nodes/3/mesh", json!(0));
        assert!(
            file.map() == Level::ground(8.0).sheet(x, 3.0, z).map(""),
            "{}",
            file.json["nodes"]
        );
    }
}

#[test]
fn instances_of_one_node_are_all_placed() {
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 2 } } });
    let file = File::square().accessor(&floats(&[0., 0., 0., 0., 3., 0.]), 5126, "VEC3", 2);
    assert!(file.with("nodes/0/extensions", copies).map() == doubled(File::square()).map());
}

#[test]
fn only_the_default_scene_counts() {
    let top = |file: File| floor_at(&file.map(), [4.0, 9.0, 4.0]);
    let two = doubled(File::square()).with("scenes", json!([{ "nodes": [0] }, { "nodes": [1] }]));
    assert_eq!(top(two.clone()), Some(0.0));
    assert_eq!(top(two.clone().with("scene", json!(1))), Some(3.0));
    assert_eq!(top(two.with("scene", Value::Null).with("scenes", json!([]))), Some(3.0));
}

#[test]
fn a_name_covers_a_node_and_those_under_it_a_mesh_or_a_material() {
    let nodes = json!([{ "mesh": 0 }, { "name": "Sky", "children": [2] }, { "mesh": 0, "scale": [1e5, 1, 1e5] }]);
    let file = doubled(File::square()).with("nodes", nodes);
    assert_refused(file.load(""), "`skip`");
    assert!(file.load("skip = ['sky']").unwrap().map == File::square().map());
    assert_refused(file.load("skip = ['Plane']"), "no triangles");
    assert_refused(file.load("skip = ['Grass']"), "no triangles");
}

#[test]
fn each_fault_is_named() {
    for (path, value, words) in [
        ("nodes/0/children", json!([0]), "node 0 (`Ground`): it is in or under a circle"),
        (
            "nodes",
            json!([{ "mesh": 0 }, { "children": [2] }, { "children": [1] }]),
            "circle of nodes",
        ),
        ("nodes", json!([{ "children": [1, 1] }, { "mesh": 0 }]), "more than one parent"),
        ("nodes/0/children", json!([7]), "node index 7 is out of range"),
        ("nodes/0/mesh", json!(7), "mesh index 7 is out of range"),
        ("nodes/0/scale", json!([1e300, 1, 1]), "past the limit of 1e9"),
        ("nodes/0/translation", json!([1, 2]), "not sound glTF 2"),
        ("scene", json!(7), "scene index 7 is out of range"),
        ("meshes/0/primitives/0/indices", json!(7), "accessor index 7 is out of range"),
        ("meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("accessors/0/count", json!(3), "vertex index 3 is out of range"),
        ("accessors/0/count", json!(u64::MAX), "reach past the end of view 0"),
        ("accessors/0/type", json!("VEC2"), "where a VEC3 is needed"),
        ("accessors/1/count", json!(5), "5 corners are not triangles"),
        ("accessors/1/count", json!(3_000_000_000_u64), "limit of 4000000 triangles"),
        ("accessors/1/componentType", json!(5126), "whole numbers"),
        ("bufferViews/0/byteOffset", json!(u64::MAX), "buffer 0 is cut short"),
        ("bufferViews/0/byteStride", json!(4), "`byteStride`"),
        ("bufferViews/0/buffer", json!(7), "buffer index 7 is out of range"),
        (
            "extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "`KHR_draco_mesh_compression`",
        ),
    ] {
        let error = assert_refused(File::square().with(path, value).load(""), words);
        assert!(error.file().unwrap().ends_with("level.glb"), "{error}");
    }
    let mut file = File::square();
    file.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(file.load(""), "node 0 (`Ground`): a coordinate is NaN");
}

#[test]
fn instances_count_towards_the_limit() {
    let file = File::square().with("accessors/1/count", json!(3_000_000));
    let file = file.with("nodes", json!(vec![json!({ "mesh": 0 }); 5]));
    assert_refused(
        file.with("scenes/0/nodes", json!([0, 1, 2, 3, 4])).load(""),
        "4000000 triangles",
    );
}

#[test]
fn a_buffer_that_is_not_here_is_refused() {
    let file = File::square();
    assert_refused(file.load_text("my_level.bin"), "did you mean `my level.bin`?");
    assert_refused(file.load_text("data:;base64,@@"), "not sound base64");
    for address in ["nowhere://level.invalid/a.bin", "file:a.bin", "%2Fa.bin"] {
        assert_refused(file.load_text(address), "none is ever fetched");
    }
    let text = file.json.to_string();
    assert_refused(load(&[("level.gltf", text.as_bytes())], ""), "buffer 0: it is missing");
    assert_refused(load(&[("level.gltf", &text.as_bytes()[..99])], ""), "cut short");
}

#[test]
fn only_another_major_version_is_refused() {
    let of =
        |version| load(&[("level.glb", &File::square().with("asset/version", version).glb())], "");
    for version in [json!("1.0"), json!(1), json!("3.0"), json!("255")] {
        assert_refused(of(version.clone()), &format!("its version is {version}"));
    }
    let expected = of(json!("2.0")).unwrap().map;
    for version in [json!("2.1"), json!(2)] {
        assert!(of(version).unwrap().map == expected);
    }
}

#[test]
fn no_cut_is_accepted_and_no_damage_panics() {
    let whole = doubled(File::square()).glb();
    for length in 4..whole.len() {
        assert_refused(load(&[("level.glb", &whole[..length])], ""), "cut short");
    }
    let mut dice = Dice::new(15);
    let damaged = (0..300).filter(|_| {
        let mut bytes = whole.clone();
        bytes[dice.below(whole.len())] = b"0179-e\0\xff"[dice.below(8)];
        load(&[("level.glb", &bytes)], "cell = 8").is_err()
    });
    assert!(damaged.count() > 100);
}
