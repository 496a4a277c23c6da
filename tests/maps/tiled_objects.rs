//! Tiled's objects: the cells that they cover, and the places, ramps and portals that they make.

use layersim::import::{InputError, LoadedMap};
use layersim::{Direction, Pos};

use crate::common::{Folder, assert_refused, load, picture, warning_kinds};
use crate::tiled_files::{csv_layer, ground, objects, properties, tileset, tmx};

#[test]
fn a_shape_covers_the_cells_whose_centres_are_inside_it() {
    let cases = [
        ("x='10' y='0' width='20' height='20'>", ".##./.##./..../...."),
        ("x='6' y='4' width='28' height='12'>", ".##./.##./..../...."),
        ("><polygon points='0,8 40,28 40,29 0,9'/>", "..../##../..##/...."),
        ("x='0' y='21' width='30' height='2'>", "..../..../###./...."),
        ("x='35' y='15'><point/>", "..../...#/..../...."),
        ("x='-50' y='30' width='70' height='99'>", "..../..../..../##.."),
        ("x='20' y='0' width='30' height='10' rotation='90'>", ".#../.#../.#../...."),
        ("x='0' y='0' width='40' height='40'><ellipse/>", ".##./####/####/.##."),
        ("x='0' y='0'><polygon points='0,0 38,0 0,38'/>", "###./##../#.../...."),
        ("x='5' y='5'><polyline points='0,0 20,0 20,30'/>", "###./..#./..#./..#."),
        ("gid='1' x='10' y='30' width='10' height='20'>", "..../.#../.#../...."),
    ];
    for (object, expected) in cases {
        let body = objects(&format!("<object type='collision' {object}</object>"));
        assert_eq!(ground(&tmx(4, 4, &body)), expected, "{object}");
    }
}

#[test]
fn the_offsets_of_groups_and_the_tile_height_of_an_isometric_map_apply() {
    let wall = objects("<object type='collision' x='10' width='10' height='10'/>");
    assert_eq!(ground(&tmx(3, 1, &format!("<group offsetx='10'>{wall}</group>"))), "..#");
    let isometric = tmx(3, 1, &wall).replace("orthogonal", "isometric");
    assert_eq!(ground(&isometric.replace("tilewidth='10'", "tilewidth='20'")), ".#.");
}

#[test]
fn templates_of_either_format_give_what_the_object_does_not_say() {
    let folder = Folder::new();
    let crate_ = "<template><object type='collision' width='20' height='10'/></template>";
    folder.write("parts/crate.tx", crate_);
    folder.write("parts/set.tsx", tileset(&["sim_cell=bush"]));
    let shrub = r#"{ "type": "template", "tileset": { "firstgid": 5, "source": "set.tsx" },
        "object": { "gid": 5, "width": 10, "height": 10, "name": "shrub" } }"#;
    folder.write("parts/shrub.tj", shrub);
    let list = "<object template='parts/crate.tx' x='0' y='0'/>
        <object template='parts/crate.tx' x='30' y='0' width='10'/>
        <object template='parts/shrub.tj' x='50' y='10'/>";
    let loaded = folder.load("m.tmx", tmx(6, 1, &objects(list))).unwrap();
    assert_eq!(picture(&loaded.map, 1), "##.#.*");
    assert_eq!(loaded.places.get("shrub").unwrap().at, Pos::new(5, 0, 1));
}

#[test]
fn named_points_and_rectangles_become_places() {
    let list = "<object name='spawn' x='12' y='29'><point/></object>
        <object name='spawn' x='0' y='0'><point/></object>
        <object name='广场' x='10' y='10' width='90' height='20'/>
        <object name='note' x='-40' y='0' width='10' height='10'/>";
    let body = csv_layer("collision", &["0"; 12].join(",")) + &objects(list);
    let loaded = load("m.tmx", tmx(4, 3, &body)).unwrap();
    let places = loaded.places.iter().map(|(name, p)| (name, p.at.x, p.at.y, p.width, p.height));
    let expected = [("spawn", 1, 2, 1, 1), ("spawn#2", 0, 0, 1, 1), ("广场", 1, 1, 3, 2)];
    assert_eq!(places.collect::<Vec<_>>(), expected);
    assert_eq!(warning_kinds(&loaded), ["place-off-map"]);
}

#[test]
fn a_file_drawn_twice_brings_its_places_twice_and_its_warnings_once() {
    let folder = Folder::new();
    folder.write("hut.tmx", tmx(1, 1, &objects("<object name='bed' x='5' y='5'/>")));
    let text = "map.layers = [{ file = 'hut.tmx' }, { file = 'hut.tmx', layer = 1, at = [3, 0] }]";
    let loaded = folder.load("m.toml", text).unwrap();
    let places: Vec<_> = loaded.places.iter().map(|(name, place)| (name, place.at.x)).collect();
    assert_eq!(places, [("bed", 0), ("bed#2", 3)]);
    assert_eq!(warning_kinds(&loaded), ["no-walls"]);
}

/// A point at [0, 0, 1] with these properties, beside a deck on [1, 0, 2] that is named `deck`.
fn beside_a_deck(list: &str) -> Result<LoadedMap, InputError> {
    let point = objects(&format!("<object id='1' x='5' y='5'>{}</object>", properties(list)));
    let deck = csv_layer("Deck", "0,1") + &objects("<object id='2' name='deck' x='15' y='5'/>");
    load("m.tmx", tmx(2, 1, &format!("{point}<group>{}{deck}</group>", properties("sim_layer=2"))))
}

#[test]
fn ramps_and_portals_are_drawn_as_objects() {
    let (foot, deck) = (Pos::new(0, 0, 1), Pos::new(1, 0, 2));
    let steps = |list| {
        let map = beside_a_deck(list).unwrap().map;
        let (up, down) = (map.step(foot, Direction::East), map.step(deck, Direction::West));
        [
            up == Some(deck),
            down == Some(foot),
            map.portals(foot).eq([deck]),
            map.portals(deck).eq([foot]),
        ]
    };
    assert_eq!(steps("sim_ramp=East"), [true, true, false, false]);
    assert_eq!(steps("sim_ramp=east,sim_to_layer=2,sim_one_way=true"), [true, false, false, false]);
    assert_eq!(steps("sim_portal=deck"), [false, false, true, true]);
    assert_eq!(steps("sim_portal=2,sim_one_way=true"), [false, false, true, false]);
}

#[test]
fn ramps_and_portals_that_lead_nowhere_are_refused() {
    assert_refused(beside_a_deck("sim_ramp=eats"), "did you mean `east`?");
    assert_refused(beside_a_deck("sim_ramp=east,sim_to_layer=3"), "[1, 0, 3] is not walkable");
    assert_refused(beside_a_deck("sim_ramp=west"), "the ramp leads off the map");
    assert_refused(beside_a_deck("sim_portal=dekc"), "did you mean `deck`?");
}

#[test]
fn a_misspelt_property_of_ours_is_not_passed_over() {
    let loaded = beside_a_deck("sim_rmap=east,sim_city=true").unwrap();
    assert_eq!(warning_kinds(&loaded), ["similar-property", "no-walls"]);
    assert!(loaded.warnings[0].to_string().contains("did you mean `sim_ramp`?"));
}

#[test]
fn a_portal_leads_to_a_name_or_to_an_id_by_the_type_of_its_property() {
    for (kind, x) in [("string", 2), ("object", 1)] {
        let portal = properties("sim_portal=2").replace("value", &format!("type='{kind}' value"));
        let list = format!(
            "<object id='1' x='5' y='5'>{portal}</object><object id='2' x='15' y='5'/>
             <object id='3' name='2' x='25' y='5'/>"
        );
        let map = load("m.tmx", tmx(3, 1, &objects(&list))).unwrap().map;
        assert!(map.portals(Pos::new(0, 0, 1)).eq([Pos::new(x, 0, 1)]), "{kind}");
    }
}

#[test]
fn an_object_keeps_its_own_shape_and_place_over_those_of_its_template() {
    let folder = Folder::new();
    let polygon = "<object type='collision' x='20'><polygon points='0,0 9,0 9,9'/></object>";
    folder.write("t.tx", format!("<template>{polygon}</template>"));
    let list = "<object template='t.tx' width='40' height='40'><ellipse/></object>";
    let map = folder.load("m.tmx", tmx(4, 4, &objects(list))).unwrap().map;
    assert_eq!(picture(&map, 1), ".##./####/####/.##.");
}

#[test]
fn a_tile_object_has_the_size_the_alignment_and_the_offset_of_its_tile() {
    let cases = [
        ("tilewidth='20' tileheight='10'>", "", "..../.##./..../...."),
        ("objectalignment='center'>", "width='20' height='20'", "..../##../##../...."),
        ("><tileoffset x='10' y='-10'/>", "", "..#./..../..../...."),
        ("><tileoffset x='5' y='0'/>", "width='20' height='10'", "..../..##/..../...."),
        ("><tile id='0'><image width='10' height='20'/></tile>", "", ".#../.#../..../...."),
    ];
    for (set, size, expected) in cases {
        let object = objects(&format!("<object type='collision' gid='1' x='10' y='20' {size}/>"));
        let body = format!("<tileset firstgid='1' {set}</tileset>{object}");
        assert_eq!(ground(&tmx(4, 4, &body)), expected, "{set}");
    }
}

#[test]
fn on_an_isometric_map_objects_are_turned_and_aligned_on_the_screen() {
    let walls = |body: &str| {
        let text = tmx(4, 4, body).replace("orthogonal", "isometric");
        ground(&text.replacen("tilewidth='10'", "tilewidth='20'", 1))
    };
    // The diagonal across the screen is twice as long as the one down it.
    let line = "<object type='collision' x='5' y='5' rotation='90'>\
                <polyline points='0,0 10,-10'/></object>";
    assert_eq!(walls(&objects(line)), "#.../.#../..#./....");
    let tile = objects("<object type='collision' gid='1' x='20' y='20' width='20' height='10'/>");
    for (alignment, expected) in
        [("unspecified", "..../.#../..../...."), ("top", "..../..../..#./....")]
    {
        let set = format!("<tileset firstgid='1' objectalignment='{alignment}'/>");
        assert_eq!(walls(&(set + &tile)), expected);
    }
}

#[test]
fn a_portal_in_a_collision_layer_is_no_wall() {
    let portal = properties("sim_portal=exit");
    let list = format!(
        "<object width='10' height='10'>{portal}</object><object name='exit' x='25' y='5'/>
         <object x='10' width='10' height='10'/>"
    );
    let layer = format!("<objectgroup name='Collisions'>{list}</objectgroup>");
    assert_eq!(ground(&tmx(3, 1, &layer)), ".#.");
}
