//! The page as a file: its size, its refusals, and that it stands alone.

use crate::support::Folder;

const CROWD: &str = "ticks = 400\nmap.size = [40, 40]\n\
    spawn = [{ name = 'walker', count = 150, range = 4, behavior = 'wander' }]";

#[test]
fn a_page_is_the_same_on_any_thread_count_and_from_either_kind_of_recording() {
    let folder = Folder::new();
    let page =
        |threads| folder.succeed(&format!("view run.lsr -o - --area 2,2,8,5 --threads {threads}"));
    folder.succeed("run everything.toml --record run.lsr");
    let full = page(1);
    assert!(full.starts_with("<!doctype html>") && full.trim_end().ends_with("</html>"));
    folder.succeed("run everything.toml --record run.lsr --compact");
    assert!(full == page(3));
}

#[test]
fn the_users_text_is_never_in_the_markup_and_nothing_is_linked() {
    let folder = Folder::new();
    let spawn = "spawn = [{ name = '</script>intruder' }]";
    folder.write("a.toml", format!("name = '<b>intruder'\nticks = 1\nmap.size = [2, 2]\n{spawn}"));
    let page = folder.succeed("view a.toml -o -");
    for absent in ["intruder", "http:", "https:", " src=", "\nimport ", "\nexport ", "<!--"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn the_summary_counts_the_window() {
    let folder = Folder::new();
    let summary = folder.json("view bridge.toml -o a.html --from 1 --to 3");
    assert_eq!(summary["bytes"], folder.read("a.html").len());
    assert_eq!([&summary["from"], &summary["to"], &summary["entities"]], [1, 3, 2]);
    assert_eq!(summary["all_shaded"], true);
}

#[test]
#[ignore = "slow in a debug build"]
fn an_oversized_request_names_the_flags_and_keeps_the_old_page() {
    let folder = Folder::new();
    folder.write("crowd.toml", CROWD);
    folder.write("a.html", "old");
    folder.refuse("view crowd.toml -o a.html --max-size 0.3", "--from, --to or --area");
    assert_eq!((folder.read("a.html"), folder.count_files()), (b"old".into(), 4));
    for window in ["--to 100", "--from 300", "--area 0,0,6,6"] {
        folder.succeed(&format!("view crowd.toml -o a.html --max-size 0.3 {window}"));
        assert!(folder.read("a.html").len() <= 300_000);
    }
}

#[test]
fn views_that_do_not_fit_give_way_and_it_is_said() {
    let folder = Folder::new();
    let spawn = "spawn = [{ name = 'walker', count = 60, range = 5, behavior = 'wander' }]";
    let bush = |x: u32, y: u32| (x * 31 + y * 17 + x * y * y) % 7 < 2;
    let row = |y| String::from_iter((0..60).map(|x| if bush(x, y) { '*' } else { '.' })) + "\n";
    folder.write("woods.txt", String::from_iter((0..60).map(row)));
    folder.write("woods.toml", format!("ticks = 30\nmap.file = 'woods.txt'\n{spawn}"));
    let whole = folder.json("view woods.toml -o a.html")["bytes"].as_f64().unwrap();

    let tight = format!("view woods.toml -o a.html --max-size {}", (whole - 1.0) / 1e6);
    assert!(folder.run(&tight).error.contains("name some entities with --watch"));
    let [nobody, one] = ["", " --watch 7"].map(|it| folder.json(&format!("{tight}{it}")));
    assert_eq!([&nobody["all_shaded"], &one["all_shaded"]], [false; 2]);
    assert!(
        nobody["bytes"].as_f64() < one["bytes"].as_f64() && one["bytes"].as_f64() < Some(whole)
    );
    folder.refuse(&format!("{tight} --watch walker"), "all whom --watch names");
}

#[test]
fn bad_requests_name_their_cause() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--from 9", "its ticks are 0 to 5"),
        ("--from 3 --to 2", "--from 3 is after --to 2"),
        ("--area 6,0,2,2", "off the map, which is 6x4"),
        ("--area 0,0,0,2", "from 1 to 16384"),
        ("--area 1,2", "X,Y,WIDTH,HEIGHT"),
        ("--watch undre", "under"),
        ("--watch 3", "`3` is nobody's name or id"),
        ("--max-size NaN", "from 0.1 to 500"),
    ] {
        folder.refuse(&format!("view bridge.toml -o a.html {flags}"), words);
    }
    folder.refuse("view bridge.toml -o nowhere/a.html", "cannot write nowhere/a.html");
    folder.refuse("view bridge.toml -o ./bridge.toml", "would overwrite");
    assert_eq!(folder.count_files(), 2);
}

#[test]
fn a_cut_recording_gives_its_intact_ticks_and_exit_code_3() {
    let folder = Folder::new();
    folder.succeed("run everything.toml --record run.lsr --keyframe-every 8");
    let bytes = folder.read("run.lsr");
    folder.write("cut.lsr", &bytes[..bytes.len() * 2 / 3]);
    let run = folder.run("view cut.lsr -o a.html --json");
    let summary: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(run.code, 3);
    assert_eq!(summary["lost"][0]["from"], summary["to"].as_u64().unwrap() + 1);
    for command in [
        "view cut.lsr -o b.html --from 48",
        "render cut.lsr --tick 48",
        "render cut.lsr -o a.gif --bare --scale 2",
    ] {
        assert_eq!(folder.run(command).code, 3, "{command}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn two_thousand_wanderers_on_den520d_fit_with_all_their_views() {
    let folder = Folder::new();
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/movingai/den520d.map");
    let spawn = "spawn = [{ name = 'walker', count = 2000, range = 8, behavior = 'wander' }]";
    folder.write("den.toml", format!("ticks = 500\nmap.file = '{map}'\n{spawn}"));
    assert_eq!(folder.json("view den.toml -o den.html")["all_shaded"], true);
    assert!(folder.read("den.html").len() < 25_000_000);
}
