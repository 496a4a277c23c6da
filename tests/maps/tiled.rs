//! Tiled's tile layers: encodings, tilesets, the ways to mark walls, and the settings.

use layersim::import::{self, LoadedMap};
use layersim::{Channel, Direction, Pos};

use crate::common::{Folder, assert_refused, in_repository, load, picture, route, warning_kinds};
use crate::tiled_files::*;

#[test]
fn xml_and_json_twins_give_one_map() {
    let [xml, json] = [TMX, TMJ].map(|text| load("level", text).unwrap());
    assert_eq!([1, 2].map(|layer| picture(&xml.map, layer)), ["...#/##..", "_.._/____"]);
    assert!(route(&xml.map, Pos::new(0, 0, 1), Pos::new(2, 0, 2)).is_some());
    assert_eq!((xml.map, xml.places), (json.map, json.places));
}

#[test]
fn every_encoding_in_both_formats_with_flipped_tiles() {
    // A flipped 0 is still empty, and a flipped tile keeps its properties.
    let gids = [1, 2, 0x8000_0000_u32, 0xf000_0002, 0x4000_0001, 0];
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let csv = gids.map(|gid| gid.to_string()).join(",");
    let elements = gids.map(|gid| format!("<tile gid='{gid}'/>")).concat();
    let mut xml = vec![csv_layer("a", &csv), format!("<layer><data>{elements}</data></layer>")];
    let mut json = vec![format!(r#""data": [{csv}]"#)];
    for compression in ["", "gzip", "zlib", "zstd"] {
        xml.push(packed_layer("a", compression, &bytes));
        let text = base64(&compress(compression, &bytes)).replace('/', "\\/");
        let how = format!(r#""encoding": "base64", "compression": "{compression}""#);
        json.push(format!(r#""data": "{text}", {how}"#));
    }
    for layer in xml {
        let text = tmx(3, 2, &(tileset(&["solid=false", "solid=true"]) + &layer));
        assert_eq!(ground(&text), ".#./#..", "{text}");
    }
    // The tileset is in the style from before Tiled 1.2.
    let head = r#""width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{ "firstgid": 1, "tileproperties": { "1": { "solid": true } } }]"#;
    for layer in json {
        let text = format!(r#"{{ {head}, "layers": [{{ "type": "tilelayer", {layer} }}] }}"#);
        assert_eq!(ground(&text), ".#./#..", "{text}");
    }
}

#[test]
fn each_convention_for_walls_is_found_and_named() {
    let hidden = csv_layer("COLLISIONS 2", "0,7").replace("<layer", "<layer visible='0'");
    let object = "<objectgroup><object class='Collision' x='10' width='10' height='10'/>\
                  </objectgroup>";
    let mut cases = vec![
        (format!("<group><group>{hidden}</group></group>"), "layer `COLLISIONS 2`".to_owned()),
        (object.into(), "class `collision`".into()),
        (object.replace("class", "type"), "class `collision`".into()),
    ];
    for name in ["collides", "collide", "ge_collide", "solid"] {
        let tiles = tileset(&[&format!("{name}=false"), &format!("{name}=true")]);
        cases.push((tiles + &csv_layer("a", "1,2"), format!("property `{name}` (1 tile)")));
    }
    for (body, note) in cases {
        let loaded = load("m.tmx", tmx(2, 1, &body)).unwrap();
        assert_eq!((picture(&loaded.map, 1), warning_kinds(&loaded)), (".#".into(), vec![]));
        assert_noted(&loaded, &note);
    }
}

#[test]
fn a_map_without_walls_gets_a_warning_that_suggests_the_setting() {
    let text = tmx(2, 1, &(csv_layer("Grass", "1,1") + &csv_layer("Stone walls", "0,1")));
    let loaded = load("m.tmx", &text).unwrap();
    assert_eq!(warning_kinds(&loaded), ["no-walls"]);
    let setting = r#"walls = ["Stone walls"]"#;
    assert!(loaded.warnings[0].to_string().contains(setting));
    let loaded = with_settings(&text, setting).unwrap();
    assert_eq!((picture(&loaded.map, 1), warning_kinds(&loaded)), (".#".into(), vec![]));
    assert_refused(with_settings(&text, "walls = ['Stone wals']"), "did you mean `Stone walls`?");
}

#[test]
fn external_tilesets_of_either_format_need_no_image() {
    let folder = Folder::new();
    let tile = format!("<tile id='3'>{}</tile>", properties("collides=true"));
    folder.write("tile sets/a.tsx", format!("<tileset><image source='a.png'/>{tile}</tileset>"));
    let tile = r#"{ "id": 0, "properties": [{ "name": "sim_cell", "value": "water" }] }"#;
    folder.write("b.tsj", format!(r#"{{ "type": "tileset", "tiles": [{tile}] }}"#));
    let sets = r"<tileset firstgid='11' source='..\tile sets\a.tsx'/>
                 <tileset firstgid='21' source='../b.tsj'/>";
    let text = tmx(4, 1, &(sets.to_owned() + &csv_layer("a", "11,14,21,24")));
    assert_eq!(picture(&folder.load("maps/m.tmx", &text).unwrap().map, 1), ".#~.");
    let missing = folder.load("maps/m.tmx", text.replace("b.tsj", "c.tsj"));
    assert_eq!(assert_refused(missing, "cannot read").line(), Some(3));
}

#[test]
fn an_infinite_map_is_shifted_with_its_objects_and_says_so() {
    let body = "<layer name='collision'><data encoding='csv'>
          <chunk x='-2' y='-1' width='2' height='1'>1,0</chunk>
          <chunk x='0' y='0' width='2' height='1'>0,1</chunk>
        </data></layer>
        <objectgroup><object name='origin' x='5' y='5'><point/></object></objectgroup>";
    let loaded = load("m.tmx", infinite_tmx(body)).unwrap();
    assert_eq!(picture(&loaded.map, 1), "#.../...#");
    assert_eq!(loaded.places.get("origin").unwrap().at, Pos::new(2, 1, 1));
    assert_noted(&loaded, "shifted by [2, 1]");
}

#[test]
fn isometric_grids_work_and_the_others_are_refused_by_name() {
    let text = |grid| tmx(2, 1, &csv_layer("collision", "0,1")).replace("orthogonal", grid);
    assert_eq!(ground(&text("isometric")), ".#");
    for grid in ["hexagonal", "staggered"] {
        assert_refused(load("m.tmx", text(grid)), &format!("{grid} maps are not supported"));
    }
}

#[test]
fn settings_choose_the_layers_that_count_and_make_up_each_level() {
    let upper = format!("<group name='Up'>{}</group>", csv_layer("Deck", "0,1,2"));
    let layers = csv_layer("Road", "1,1,0") + &csv_layer("Trees", "2,0,0") + &upper;
    let text = tmx(3, 1, &(tileset(&["solid=false", "solid=true"]) + &layers));
    let pictures = |settings| {
        let map = with_settings(&text, settings).unwrap().map;
        (1..=map.top_layer()).map(|layer| picture(&map, layer)).collect::<Vec<_>>()
    };
    assert_eq!(pictures(""), ["#.#"]);
    assert_eq!(pictures("layers = ['road', 'Up/Deck']"), ["..#"]);
    assert_eq!(pictures("layers = ['Road']\nempty = 'water'"), ["..~"]);
    assert_eq!(pictures("levels = [['Road', 'Trees'], ['Up']]"), ["#..", "_.#"]);
}

#[test]
fn settings_say_which_property_blocks_which_channel() {
    let tiles = tileset(&["opaque=true", "muffles=true", "opaque=true,muffles=true", "solid=true"]);
    let text = tmx(4, 1, &(tiles + &csv_layer("a", "1,2,3,4")));
    let settings = "[map.tiled.properties]\nopaque = { walk = true, blocks = ['sight'] }\n\
                    muffles = { walk = false, blocks = ['sound'] }\nsolid = 'window'\nice = 'floor'";
    let loaded = with_settings(&text, settings).unwrap();
    assert_eq!(picture(&loaded.map, 1), "*??=");
    let both = loaded.map.cell(Pos::new(2, 0, 1));
    let blocked = [Channel::SIGHT, Channel::PROJECTILE, Channel::SOUND].map(|c| both.blocks(c));
    assert_eq!((both.is_walkable(), blocked), (false, [true, false, true]));
    assert_eq!(warning_kinds(&loaded), ["unused-property"]);
}

#[test]
fn settings_that_reach_no_tiled_file_are_not_passed_over() {
    let loaded = import::from_toml("map = { size = 2, tiled.walls = ['Rock'] }").unwrap();
    assert_eq!(warning_kinds(&loaded), ["unused-keys"]);
}

#[test]
fn a_file_a_floor_each_with_its_own_settings() {
    let folder = Folder::new();
    folder.write("0.tmx", tmx(2, 1, &csv_layer("collision", "1,0")));
    folder.write("1.tmx", tmx(2, 1, &(csv_layer("Boards", "1,1") + &csv_layer("Rail", "0,1"))));
    let text = "map.layers = [{ file = '0.tmx' }, { file = '1.tmx', tiled.walls = ['Rail'] }]";
    let map = folder.load("m.toml", text).unwrap().map;
    assert_eq!([1, 2].map(|layer| picture(&map, layer)), ["#.", ".#"]);
}

#[test]
fn a_character_layer_of_grid_engine_ends_a_level() {
    let ending =
        |gids| csv_layer("a", gids).replace("<data", &(properties("ge_charLayer=x") + "<data"));
    let layers = csv_layer("a", "1,0,0") + &ending("0,0,0") + &ending("0,2,2");
    let text = tmx(3, 1, &(tileset(&["ge_collide=true"]) + &layers + &csv_layer("Sky", "1,1,1")));
    let map = load("m.tmx", text).unwrap().map;
    assert_eq!([1, 2].map(|layer| picture(&map, layer)), ["#__", "_.."]);
}

#[test]
fn grid_engine_needs_a_tile_to_stand_on_unless_the_settings_say_otherwise() {
    let text = tmx(3, 1, &(tileset(&["ge_collide=true"]) + &csv_layer("a", "1,0,2")));
    assert_eq!(ground(&text), "#_.");
    assert_eq!(picture(&with_settings(&text, "empty = 'floor'").unwrap().map, 1), "#..");
}

#[test]
fn a_side_of_a_grid_engine_tile_bars_the_step_in_and_not_the_step_out() {
    let middle = Pos::new(1, 1, 1);
    let neighbours = [(1, 0), (2, 1), (1, 2), (0, 1)].map(|(x, y)| Pos::new(x, y, 1));
    for (side, barred) in ["up", "right", "down", "left"].into_iter().zip(neighbours) {
        let tiles = tileset(&[&format!("ge_collide_{side}=true")]);
        let folder = Folder::new();
        let text = tmx(3, 3, &(tiles + &csv_layer("a", "2,2,1,2,1,2,1,2,2")));
        let map = folder.load("m.tmx", text).unwrap().map;
        let steps = |from, to| Direction::ALL.iter().any(|&way| map.step(from, way) == Some(to));
        for other in neighbours {
            assert_eq!((steps(other, middle), steps(middle, other)), (other != barred, true));
        }
        assert_eq!(folder.run("check m.tmx --strict").code, Some(0));
    }
}

#[test]
fn a_tuxemon_tile_is_entered_only_from_the_sides_that_it_lists() {
    let steps_in = |sides: &str| {
        let tiles = tileset(&["enter_from=SIDES"]).replace("SIDES", sides);
        let text = tmx(3, 3, &(tiles + &csv_layer("a", "2,2,2,2,1,2,2,2,2")));
        let (map, middle) = (Folder::new().load("m.tmx", text).unwrap().map, Pos::new(1, 1, 1));
        let enters = |from| Direction::ALL.iter().any(|&way| map.step(from, way) == Some(middle));
        let neighbours = [(1, 0), (2, 1), (1, 2), (0, 1)].map(|(x, y)| Pos::new(x, y, 1));
        (neighbours.map(enters), map.cell(middle).is_walkable())
    };
    assert_eq!(steps_in("up, Left"), ([true, false, false, true], true));
    assert_eq!(steps_in(""), ([false; 4], false));
    assert_eq!(steps_in("the cellar"), ([true; 4], true));
}

#[test]
fn a_layer_with_collision_anywhere_in_its_name_or_its_groups_makes_walls() {
    let wall = "<object x='10' width='10' height='10'/><object name='spawn' x='5' y='5'/>";
    for body in [
        csv_layer("house-collisions-over-player", "0,1"),
        csv_layer("TreeColliders", "0,1") + &csv_layer("no collision", "1,1"),
        format!("<group name='Collision'>{}</group>", csv_layer("trees", "0,1")),
        format!("<objectgroup name='Map Collisions'>{wall}</objectgroup>"),
        objects("<object name='blocker' gid='1' x='10' y='10'/>"),
    ] {
        let loaded = load("m.tmx", tmx(2, 1, &body)).unwrap();
        assert_eq!((picture(&loaded.map, 1), warning_kinds(&loaded)), (".#".into(), vec![]));
    }
}

#[test]
fn a_missing_tileset_is_refused_only_if_the_walls_may_depend_on_it() {
    let set = "<tileset firstgid='1' source='../Desktop/art.tsx'/>";
    let text = tmx(2, 1, &(set.to_owned() + &csv_layer("Walls", "0,1")));
    assert_refused(with_settings(&text, ""), "name that as `walls`");
    assert_refused(with_settings(&text, "walls = ['Walls']\nproperties.wet = 'water'"), "art.tsx");
    let loaded = with_settings(&text, "walls = ['Walls']").unwrap();
    assert_eq!(picture(&loaded.map, 1), ".#");
    assert_eq!(warning_kinds(&loaded), ["missing-tileset"]);
}

#[test]
fn damaged_layers_are_refused_at_their_line() {
    let cases = [
        (csv_layer("a", "1,x"), "`x` is not a tile id"),
        (csv_layer("a", "1,-1"), "`-1` is not a tile id"),
        (csv_layer("a", "1,1").replace("<layer", "<layer width='1'"), "it must cover the map"),
        (csv_layer("a", "1,1").replace("csv", "base64"), "it is not base64"),
        (packed_layer("a", "", &[0; 7]), "in the middle of a tile id"),
        (packed_layer("a", "gzip", &[0; 8]).replace("gzip", "zlib"), "is damaged"),
        (packed_layer("a", "lzma", &[0; 8]), "unknown compression `lzma`"),
        (tileset(&["sim_cell=dor"]) + &csv_layer("a", "1,1"), "did you mean `door`?"),
        ("<layer></data>".into(), "not sound XML"),
    ];
    for (body, words) in cases {
        assert_eq!(assert_refused(load("m.tmx", tmx(2, 1, &body)), words).line(), Some(2));
    }
    assert_refused(load("m.json", r#"{ "name": "my-package" }"#), "not a Tiled map");
    assert_refused(load("m.tmx", "\n"), "it is empty");
    assert_refused(load("m.tmj", TMJ.replace("[1, 1,", r#"["1", 1,"#)), "expected a tile id");
}

#[test]
fn no_layer_with_contents_is_passed_over() {
    let clean = load("m.tmj", TMJ).unwrap().map;
    assert_eq!(load("m.tmj", TMJ.replace("tilelayer", "TileLayer ")).unwrap().map, clean);
    assert_refused(
        load("m.tmj", TMJ.replace("tilelayer", "tilelayr")),
        "did you mean `tilelayer`?",
    );
    assert_refused(load("m.tmj", TMJ.replace("objectgroup", "objects")), "Tiled does not have");
    let misspelt = csv_layer("collision", "1,0").replace("layer", "layr");
    assert_refused(load("m.tmx", tmx(2, 1, &misspelt)), "the layer `collision` is of a kind");
    let scenery = "<editorsettings><export target='m.json'/></editorsettings>
        <imagelayer name='sky'><image><data encoding='base64'>AAAA</data></image></imagelayer>";
    assert_eq!(ground(&tmx(2, 1, &(csv_layer("collision", "1,0") + scenery))), "#.");
    assert_refused(load("m.json", r#"{ "type": "world" }"#), "its `type` is `world`");
}

#[test]
fn the_shipped_bridge_is_walked_over_and_under_and_its_stairs_reach_the_roof() {
    let LoadedMap { map, places, warnings, .. } =
        import::load(in_repository("scenarios/maps/bridge.tmx")).unwrap();
    let walk = |from, to| {
        let [from, to] = [from, to].map(|name| places.get(name).unwrap().position(&map));
        route(&map, from, to).unwrap()
    };
    assert!(walk("north_field", "south_field").contains(&Pos::new(6, 5, 2)));
    assert!(walk("west_road", "east_road").contains(&Pos::new(6, 5, 1)));
    assert!(walk("east_road", "roof").iter().any(|&at| map.cell(at).is_door()));
    assert_eq!(warnings, []);
}
