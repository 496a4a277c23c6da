//! Logs as people export them give the run of the clean one, or a refusal with the line and cause.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{field, load, played};

const CLEAN: &str = "time,id,x,y\n0,ann,0.5,1\n0,bob,7,7.25\n2,ann,4.5,1\n1,bob,7,5.75\n";
const RUN: [&str; 3] = ["1@0,1 2@7,7", "1@2,1 2@7,5", "1@4,1"];

fn each_line(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

/// With another name for the column of times, and other texts for 0, 1 and 2.
fn timed(name: &str, times: [&str; 3]) -> String {
    each_line(|line| {
        let (time, rest) = line.split_once(',').unwrap();
        format!("{},{rest}", time.parse().map_or(name, |second: usize| times[second]))
    })
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn the_usual_forms_give_the_same_run() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let quoted = each_line(|line| format!("\"{}\"", line.replace(',', "\",\"")));
    let texts = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('.', ","),
        quoted.replace('.', ","),
        quoted.replace(',', ", "),
        CLEAN.to_uppercase(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('\n', "\n\n,,,\n  \n# a, \"note\n// another\n"),
        CLEAN.replace("0.5", "5e-1").replace("7,", "+7.0,"),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\nPositions of 3 May, \"final\n\n{CLEAN}"),
        format!("# time,id,x,y,z\n{CLEAN}"),
        format!("# made by hand\n# time id x/m y/m\n# more\n{}", rows.replace(',', "\t")),
        format!("Time (s),ID,X [m],Y [m]\n{rows}"),
        format!("{CLEAN}\u{feff}{CLEAN}"),
        each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
        each_line(|line| format!("\"a, b\",{line},5\" nail")),
        format!("time,id,x,y,chat\n{}", rows.replacen('\n', ",\"two\nlines\"\n", 1)),
    ];
    let wide = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let packed = [gzip(CLEAN), [gzip(&CLEAN[..20]), gzip(&CLEAN[20..])].concat(), wide];
    for bytes in texts.map(String::into_bytes).into_iter().chain(packed) {
        assert_eq!(played(&field(2), "", &bytes), RUN, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn keys_name_the_columns_and_the_unit_of_time() {
    let renamed = CLEAN.replace("time,id,x,y", "When,Player ID,pos_x,pos_y");
    let since_1970 = ["1772389800000", "1772389801000", "1772389802000"];
    for (keys, log) in [
        ("columns = { time = 'when', id = 'player_id', x = 'pos_x', y = 'pos_y' }", renamed),
        ("time_unit = 'Milliseconds'", timed("time", since_1970)),
        ("", timed("time (ms)", since_1970)),
        ("columns.time = 'serverTimeMs'", timed("serverTimeMs", since_1970)),
        ("", timed("time", ["−1", "0", "1"])),
        ("time_unit = 'nanoseconds'", timed("time", ["0", "1e9", "2e9"])),
        ("columns.time = 'frame'\nframe_rate = 30", timed("frame", ["90", "120", "150"])),
        (
            "",
            timed(
                "time",
                ["2026-02-28T23:59:59Z", "2026-03-01T01:00:00+01", "2026-03-01 00:00:01 UTC"],
            ),
        ),
        (
            "time_unit = 'timestamps'",
            timed("time", ["2026-03-01 10:00:00.25", "2026-03-01T10:00:01.2", "20260301T100002"]),
        ),
    ] {
        assert_eq!(played(&field(2), keys, &log), RUN, "{log}");
    }
    let tabs = "time\tid\tx\ty\n0\ta\t1,250\t2";
    assert_eq!(played(&field(0), "decimal_comma = true", tabs), ["1@1,2"]);
    assert_eq!(played(&field(0), "", "id,time,x,y\n\"#7\",0,1,2\n# 8,0,1,2"), ["1@1,2"]);
}

#[test]
fn what_is_bad_or_ambiguous_is_refused_with_its_line() {
    let then = |row: &str| format!("{CLEAN}\n# note\r\n{row}\n0,cy,1,1\n");
    let stamped = |second| timed("time", ["2026-03-01T10:00:00Z", second, "2026-03-01T10:00:02Z"]);
    for (log, line, cause) in [
        (then("3,ann,far,1"), 8, "`far` in the column `x` is not a number"),
        (then("3,ann,NaN,1"), 8, "is not a number"),
        (then("3,ann,1"), 8, "this row has no `y`"),
        (then("3,,1,1"), 8, "this row has no `id`"),
        (then("3,ann,1,5,2,5"), 8, "this row has 6 values, and the header on line 1 has 4"),
        (then("3,\"ann,1,1"), 8, "a quote on this line is not closed"),
        (then("3,ann,\"1,5\",1"), 8, "both `.` and `,`"),
        (then("3,ann,-1,12"), 8, "x from -1 to 7 and y from 1 to 12, and the map has 10x10 cells"),
        (then("1772389800000,ann,1,1"), 8, "give `time_unit`"),
        ("time\tid\tx\ty\n0\ta\t1,250\t2".into(), 2, "`decimal_comma = true`"),
        ("time;id;x;y\n1.000,5;a;1;2".into(), 2, "without separators for thousands"),
        ("id,time,x,y\n#7,0,1,2".into(), 2, "a row whose id starts like one"),
        ("# time id x y\n0 ann lee 1 2".into(), 2, "this row has 5 values"),
        ("A title\nt,id,x,y\n0,a,1,1".into(), 2, "no header with the column `time`"),
        ("time,id,x,y,X\n0,a,1,1,1".into(), 1, "columns 3 and 5 could both be `x`"),
        ("time,id,x,y\n".into(), 1, "no row under its header"),
        (timed("time", ["01/03/2026 10:00"; 3]), 2, "not an ISO 8601 date and time"),
        (stamped("2026-03-01T10:00:01"), 5, "only one of them has an offset"),
        (stamped("2026-02-30T10:00:01Z"), 5, "not an ISO 8601"),
    ] {
        let error = load(&field(2), "", &log).unwrap_err();
        assert!(error.file().unwrap().ends_with("log.csv"), "{error}");
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn what_no_one_line_is_to_blame_for_is_refused_by_its_cause() {
    for (keys, log, cause) in [
        ("", Vec::new(), "the log is empty"),
        ("", gzip(CLEAN)[..30].to_vec(), "its gzip is cut short or damaged"),
        ("", b"PK\x03\x04".into(), "a workbook"),
        ("", timed("time", ["0", "1", "1772389800"]).into(), "from log.csv:2 to log.csv:4"),
        ("", timed("time (min)", ["0"; 3]).into(), "the unit `min`"),
        ("columns.time = 'tick'", timed("tick", ["0"; 3]).into(), "`frame_rate = 30`"),
        ("columns.z = 'up'", CLEAN.into(), "no header with the column `up`"),
        ("time_unit = 'seconds'\nframe_rate = 5", CLEAN.into(), "is for times in frames"),
        ("gap = nan", CLEAN.into(), "a number above 0"),
        ("window = [5, 2]", CLEAN.into(), "[from, to]"),
    ] {
        let error = load(&field(2), keys, log).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
