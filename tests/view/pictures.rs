//! `render` as PNG and GIF, read back pixel by pixel.

use std::io::Cursor;

use crate::heights::rising;
use crate::support::Folder;

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }
}

fn png_frames(bytes: Vec<u8>) -> Vec<Image> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let count = reader.info().animation_control.map_or(1, |it| it.num_frames);
    let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
    let next = |_| {
        let width = reader.next_frame(&mut buffer).unwrap().width as usize;
        Image { width, pixels: buffer.as_chunks().0.into() }
    };
    (0..count).map(next).collect()
}

fn still(folder: &Folder, request: &str) -> Image {
    folder.succeed(&format!("render {request} -o still.png"));
    png_frames(folder.read("still.png")).remove(0)
}

#[test]
fn each_cell_is_where_it_belongs_and_each_kind_has_its_own_look() {
    let folder = Folder::new();
    folder.write("rows.txt", ".#=~*+<> .\n.........#");
    let image = still(&folder, "rows.txt --bare --scale 16");
    assert_eq!((image.width, image.pixels.len()), (160, 160 * 32));
    let look = |x: usize, y: usize| {
        Vec::from_iter((0..256).map(|pixel| image.at(x * 16 + pixel % 16, y * 16 + pixel / 16)))
    };
    let mut looks = Vec::from_iter((0..9).map(|x| look(x, 0)));
    assert!(looks[0] == look(4, 1) && looks[1] == look(9, 1));
    looks.sort();
    looks.dedup();
    assert_eq!(looks.len(), 9);
}

#[test]
fn the_view_is_lit_up_to_the_wall_and_entities_stand_on_their_cells() {
    let folder = Folder::new();
    let spawn = "spawn = [{ name = 'a', at = [0, 0] }, { name = 'b', at = [5, 0] }]";
    folder.write("a.toml", format!("ticks = 0\nmap.layers = [{{ rows = '...#...' }}]\n{spawn}"));
    let [empty, plain, watched] = ["--map-only", "--tick 0", "--watch a"]
        .map(|flags| still(&folder, &format!("a.toml --bare --scale 40 {flags}")));
    let differing = |a: &Image, b: &Image, offset: usize| {
        Vec::from_iter(
            (0..7).filter(|x| a.at(x * 40 + offset, offset) != b.at(x * 40 + offset, offset)),
        )
    };
    assert_eq!(differing(&empty, &plain, 20), [0, 5]);
    assert_eq!(differing(&plain, &watched, 38), [0, 1, 2, 3]);
}

#[test]
fn under_ray_the_view_passes_a_low_wall_and_ends_at_a_hill_that_rises() {
    let folder = Folder::new();
    folder.write("a.toml", rising('h'));
    let plain = still(&folder, "a.toml --bare --scale 40 --tick 0");
    folder.succeed("render a.toml --bare --scale 40 --watch a --from 0 --to 1 -o film.png");
    let lit = |image: &Image| {
        Vec::from_iter((0..7).filter(|x| image.at(x * 40 + 38, 38) != plain.at(x * 40 + 38, 38)))
    };
    let frames = Vec::from_iter(png_frames(folder.read("film.png")).iter().map(lit));
    assert_eq!(frames, [vec![0, 1, 2, 3, 4, 5, 6], vec![0, 1, 2, 3]]);
}

#[test]
fn animations_hold_the_still_pictures_at_the_tick_rate() {
    let (folder, request) = (Folder::new(), "everything.toml --bare --scale 12 --watch archer");
    let stills = [4, 7, 10].map(|tick| still(&folder, &format!("{request} --tick {tick}")));
    let ticks = "--from 4 --to 11 --every 3 --speed 2";
    assert_eq!(folder.json(&format!("render {request} {ticks} -o a.png"))["frames"], 3);
    assert!(png_frames(folder.read("a.png")) == stills);

    folder.succeed(&format!("render {request} {ticks} -o a.gif"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut reader = options.read_info(Cursor::new(folder.read("a.gif"))).unwrap();
    let mut screen = vec![[0_u8; 3]; stills[0].pixels.len()];
    for still in &stills {
        let frame = reader.read_next_frame().unwrap().unwrap();
        assert_eq!(frame.delay, 15);
        for (shown, &[red, green, blue, opacity]) in
            screen.iter_mut().zip(frame.buffer.as_chunks().0)
        {
            *shown = if opacity == 0 { *shown } else { [red, green, blue] };
        }
        let errors = screen.as_flattened().iter().zip(still.pixels.as_flattened());
        let worst = errors.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(worst < 64, "{worst}");
    }
    assert!(reader.read_next_frame().unwrap().is_none());
}

#[test]
fn an_animation_keeps_time_at_a_rate_that_its_delays_cannot_say() {
    let folder = Folder::new();
    folder.write("a.toml", "ticks = 119\ntick_rate = 60\nmap.size = [1, 1]");
    let frames = folder.json("render a.toml --bare --scale 1 -o a.gif")["frames"].clone();
    let reader = gif::Decoder::new(Cursor::new(folder.read("a.gif"))).unwrap();
    let delays = Vec::from_iter(reader.into_iter().map(|frame| frame.unwrap().delay));
    assert_eq!((delays.iter().sum::<u16>(), frames), (200, delays.len().into()));

    folder.succeed("render a.toml --bare --scale 1 -o a.apng");
    let mut reader = png::Decoder::new(Cursor::new(folder.read("a.apng"))).read_info().unwrap();
    let delay = |_| {
        reader.next_frame(&mut [0; 3]).unwrap();
        reader.info().frame_control.map(|it| (it.delay_num, it.delay_den)).unwrap()
    };
    let delays = Vec::from_iter((0..120).map(delay));
    assert!(delays.iter().all(|&(_, per_second)| per_second == 1000));
    assert_eq!(delays.iter().map(|&(delay, _)| delay).sum::<u16>(), 2000);
}

#[test]
fn a_higher_floor_is_lighter() {
    let folder = Folder::new();
    let legend = "legend = { a = { walk = true, raise = 5 }, b = { walk = true, raise = 9 } }";
    folder.write("a.toml", format!("[map]\nlayers = [{{ rows = '.ab' }}]\n{legend}"));
    let image = still(&folder, "a.toml --bare --scale 1");
    assert!(image.pixels.is_sorted_by(|low, high| low.iter().zip(high).all(|(a, b)| a < b)));
}

#[test]
fn the_side_view_has_the_line_over_a_low_wall_until_a_hill_stops_it() {
    const ALARM: [u8; 3] = [0xff, 0x8a, 0x5c];
    const WALL: [u8; 3] = [0x7c, 0x84, 0x94];
    let folder = Folder::new();
    folder
        .write("a.toml", rising('h').replace("[0, 0] }", "[0, 0] }, { name = 'b', at = [6, 0] }"));
    let [clear, blocked] = [0, 1].map(|tick| {
        still(&folder, &format!("a.toml --bare --scale 2 --watch a --target b --tick {tick}"))
    });
    // The topmost pixel of a colour in the side view, over the middle of a cell.
    let top = |image: &Image, cell: usize, colour| {
        let x = 16 + (image.width - 32) * cell / 6;
        (14..image.pixels.len() / image.width).find(|&y| image.at(x, y) == colour)
    };
    assert!(top(&clear, 1, WALL).is_some() && !clear.pixels.contains(&ALARM));
    assert!(top(&blocked, 1, ALARM).is_some_and(|line| Some(line) < top(&blocked, 1, WALL)));
    folder.refuse("render a.toml -o a.png --watch a --target c", "--target: nobody is named `c`");
}

#[test]
fn a_very_wide_map_is_shrunk_unless_a_scale_is_given() {
    let folder = Folder::new();
    folder.write("wide.toml", "[map]\nsize = [16384, 3]");
    let summary = folder.json("render wide.toml -o a.png --bare");
    assert_eq!([&summary["width"], &summary["height"]], [4096, 1]);
    folder.refuse("render wide.toml -o a.png --scale 256", "a smaller --scale, an --area");
}

#[test]
fn a_picture_never_replaces_one_that_the_map_is_made_from() {
    let folder = Folder::new();
    let mut level = Vec::new();
    png::Encoder::new(&mut level, 2, 1)
        .write_header()
        .unwrap()
        .write_image_data(&[255; 2])
        .unwrap();
    folder.write("level.png", &level);
    folder.write("map.toml", "[[map.layers]]\nfile = 'level.png'");
    folder.write("a.toml", "ticks = 1\nmap.file = 'map.toml'");
    for input in ["level.png", "map.toml", "a.toml"] {
        folder.refuse(&format!("render {input} -o ./level.png"), "would overwrite");
    }
    assert_eq!(folder.read("level.png"), level);
}

#[test]
fn bad_requests_name_their_cause() {
    let folder = Folder::new();
    folder.write("rows.txt", "..");
    for (request, words) in [
        ("bridge.toml -o a.jpg", "must end in .png, .apng or .gif"),
        ("bridge.toml -o a.png --tick 6", "its ticks are 0 to 5"),
        ("bridge.toml -o a.png --layer 3", "highest layer is 2"),
        ("bridge.toml -o a.png --watch ovre", "over"),
        ("bridge.toml -o a.gif --speed 0", "above 0"),
        ("bridge.toml -o a.gif --ticks 20000", "--from, --to, --every or --area"),
        ("rows.txt -o a.png --tick 1", "rows.txt is a map"),
        ("missing.toml -o a.png", "missing.toml"),
    ] {
        folder.refuse(&format!("render {request}"), words);
    }
    assert_eq!(folder.count_files(), 3);
}

#[test]
fn the_picture_in_the_manual_is_what_its_command_draws() {
    let (folder, scene) = (Folder::new(), include_str!("../../docs/images/bridge.toml"));
    folder.write("bridge.toml", scene);
    folder.succeed("run bridge.toml");
    let command = scene.lines().find_map(|line| line.strip_prefix("#   layersim ")).unwrap();
    folder.succeed(command);
    let shown = png_frames(include_bytes!("../../docs/images/bridge.png").into());
    let is_current = shown == png_frames(folder.read("bridge.png"));
    assert!(is_current, "in docs/images, run: layersim {command}");
}

#[test]
fn the_picture_in_the_readme_is_what_its_command_draws() {
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/castle.toml");
    let request = format!("{scene} --watch captain --target 7 --area 2,14,76,48 --scale 10");
    let shown = png_frames(include_bytes!("../../docs/images/castle.png").into());
    let is_current = shown == [still(&Folder::new(), &request)];
    assert!(is_current, "run: layersim render {request} --output docs/images/castle.png");
}
