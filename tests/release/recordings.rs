//! Each recording replays, verifies and resumes.

use crate::support::Folder;

/// Each pair of a full and a compact file: its first tick, its last hash, and the checksum of
/// its trace. The scenario of the same name says what it covers; `v1` has every behavior.
const UNCORRECTED: [(&str, usize, &str, u32); 8] = [
    ("top-down", 0, "6831011a33ed1009", 0x71e2_84a5),
    ("roofed", 0, "615c4b2bada7e12b", 0xb5b9_55a0),
    ("isolated", 0, "149e63265e457d3f", 0x455f_ed69),
    ("policies", 0, "26af843273e32249", 0xce20_f336),
    ("exclusive", 0, "d48412a4176d6dde", 0xb96d_cf59),
    ("longer", 0, "1b7840378f952b79", 0xb0b2_24d7),
    ("what-if", 7, "2268ddb499b2e5a0", 0xc074_8faf),
    ("v1", 0, "912d6b00c9a0120c", 0xec94_9212),
];

#[track_caller]
fn replays(folder: &Folder, file: &str, checksum: u32) -> String {
    let ran = folder.run(0, &format!("replay {file} --trace -"));
    assert_eq!(crc32fast::hash(ran.out.as_bytes()), checksum, "{file}");
    assert!(!ran.err.contains("warning"), "{file}: {}", ran.err);
    ran.out
}

fn replay_verify_and_resume(kind: &str) {
    let folder = Folder::new();
    for (name, first_tick, hash, checksum) in UNCORRECTED {
        let file = format!("{name}-{kind}.lsr");
        let trace = replays(&folder, &file, checksum);
        for from in [first_tick, 19] {
            let ran = folder.run(0, &format!("replay {file} --verify --from {from} --json"));
            assert!(ran.json()["verified"] == true && ran.json()["hash"] == hash, "{file}");
        }
        // An expectation of `v1` fails.
        let (code, from) = (i32::from(name == "v1"), 13);
        let arguments = format!("run --resume {file} --from {from} --trace - --record on.lsr");
        let resumed = folder.run(code, &arguments);
        assert!(resumed.out.lines().eq(trace.lines().skip(from + 1 - first_tick)), "{file}");
        assert!(!resumed.err.contains("warning"), "{file}: {}", resumed.err);
        assert_eq!(folder.run(0, "replay on.lsr --verify --json").json()["hash"], hash, "{file}");
    }
}

#[test]
fn full_recordings_replay_verify_and_resume() {
    replay_verify_and_resume("full");
}

#[test]
fn compact_recordings_replay_verify_and_resume() {
    replay_verify_and_resume("compact");
}

#[test]
fn a_servers_recordings_replay() {
    let folder = Folder::new();
    for file in ["v1-server-full.lsr", "v1-server-compact.lsr"] {
        replays(&folder, file, 0xfe09_1f84);
    }
}

#[test]
fn what_a_file_stores_replays_even_if_it_was_wrong() {
    let folder = Folder::new();
    replays(&folder, "quiet-linger-full.lsr", 0x7c83_38fc);
    replays(&folder, "corridor-full.lsr", 0xd6af_418e);
    replays(&folder, "corridor-compact.lsr", 0xd6af_418e);
}
