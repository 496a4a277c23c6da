//! A damaged recording gives correct ticks or a clear error: never a panic, never wrong data.

use layersim::record::{Loss, RecordError, recover};

use crate::bytes::{self, Block};
use crate::support::*;

/// Every tick is either given out as it was, or named as lost.
#[track_caller]
fn assert_accounted_for(frames: &[Seen], losses: &[Loss], truth: &[Seen]) {
    let mut frames = frames.iter().peekable();
    for expected in truth {
        let is_lost = losses.iter().any(|loss| {
            let ticks = loss.first_tick().map(|first| first..=loss.last_tick().unwrap_or(u64::MAX));
            ticks.is_some_and(|ticks| ticks.contains(&expected.tick))
        });
        let given = frames.next_if(|frame| frame.tick == expected.tick);
        assert_eq!(given, (!is_lost).then_some(expected), "{losses:?}");
    }
    assert_eq!(frames.next(), None);
}

fn holds_ticks(block: &&Block) -> bool {
    matches!(block.kind, b'K' | b'D')
}

#[test]
#[ignore = "slow in a debug build"]
fn damage_at_every_byte_is_contained() {
    cut_at_bytes(1);
    flip_bits(1);
    damage_under_checksums(1200, 120);
}

#[test]
fn a_cut_leaves_every_whole_block() {
    cut_at_bytes(13);
}

#[test]
fn a_flipped_bit_costs_only_the_ticks_up_to_the_next_keyframe() {
    flip_bits(13);
}

#[test]
fn damage_under_a_correct_checksum_never_gives_wrong_positions_or_sets() {
    damage_under_checksums(100, 0);
}

fn cut_at_bytes(stride: usize) {
    for compact in [false, true] {
        let (file, truth) = record(TINY, options(compact, 4));
        let blocks = bytes::split(&file);
        for length in (1..file.len()).step_by(stride) {
            let mut reader = match open(&file[..length]) {
                Ok(reader) => reader,
                Err(error) => {
                    assert!(length < blocks[0].span.end && error.is_damage(), "{length}: {error}");
                    assert!(error.to_string().contains("cut short"), "{length}: {error}");
                    continue;
                }
            };
            let (frames, losses) = read_on(&mut reader);
            let whole = blocks.iter().filter(holds_ticks).rfind(|block| block.span.end <= length);
            assert_eq!(frames.len() as u64, whole.map_or(0, |block| block.ticks.1 + 1));
            assert_accounted_for(&frames, &losses, &truth);
            assert!(!reader.is_finished());
            assert!(matches!(&losses[..], [loss] if loss.to_string().contains("cut short")));
        }
    }
}

fn flip_bits(stride: usize) {
    for compact in [false, true] {
        let (file, truth) = record(TINY, options(compact, 4));
        let blocks = bytes::split(&file);
        for at in (0..file.len()).step_by(stride) {
            let mut damaged = file.clone();
            damaged[at] ^= 1 << (at % 8);
            let mut reader = match open(&damaged) {
                Ok(reader) => reader,
                Err(error) => {
                    assert!(blocks[0].span.contains(&at) && error.is_damage(), "{at}: {error}");
                    continue;
                }
            };
            let (frames, losses) = read_on(&mut reader);
            let hit = blocks.iter().filter(holds_ticks).find(|block| block.span.contains(&at));
            let lost: Vec<_> =
                losses.iter().map(|it| it.first_tick().zip(it.last_tick())).collect();
            assert_eq!(lost, [hit.map(|block| (block.ticks.0, block.ticks.0 | 3))], "byte {at}");
            assert_accounted_for(&frames, &losses, &truth);
        }
    }
}

#[test]
fn bytes_that_are_dropped_added_or_repeated_are_noticed() {
    let (file, truth) = record(TINY, options(false, 3));
    let blocks = bytes::split(&file);
    let mut variants = vec![[&file[..], &file].concat(), [&file[..], b"\n"].concat()];
    for Block { span, .. } in &blocks[1..blocks.len() - 1] {
        let (before, block, after) = (&file[..span.start], &file[span.clone()], &file[span.end..]);
        variants.push([before, after].concat());
        variants.push([before, block, block, after].concat());
        variants.push([before, &[0; 100_000], block, after].concat());
        variants.push([before, &block[..45], after].concat());
    }
    for variant in variants {
        let (frames, losses) = read_on(&mut open(&variant).unwrap());
        assert!(!losses.is_empty() && frames.len() >= 9, "{losses:?}");
        assert_accounted_for(&frames, &losses, &truth);
    }
}

/// The hash covers ids, positions and sets. Names and events it does not: `--verify` holds those.
fn damage_under_checksums(tiny_rounds: usize, large_rounds: usize) {
    let essentials = |frame: &Seen| {
        let entities = frame.entities.iter().map(|it| (it.id, it.position, it.lists.clone()));
        (frame.hash, entities.collect::<Vec<_>>())
    };
    let tiny = [(1, TINY, false, tiny_rounds), (2, TINY, true, tiny_rounds)];
    let large = [(3, EVERYTHING, false, large_rounds), (4, EVERYTHING, true, large_rounds)];
    for (seed, text, compact, rounds) in tiny.into_iter().chain(large).filter(|case| case.3 > 0) {
        let (file, truth) = record(text, options(compact, 6));
        let (blocks, mut dice, mut caught) = (bytes::split(&file), Dice(seed), 0);
        for round in 0..rounds {
            let mut blocks = blocks.clone();
            let victim = dice.below(blocks.len());
            let Block { values, tail, .. } = &mut blocks[victim];
            let bytes = if !tail.is_empty() && dice.below(4) == 0 { tail } else { values };
            let at = dice.below(bytes.len());
            match dice.below(6) {
                0 => bytes[at] = [0, 1, 250, 251, 252, 253, 255][dice.below(7)],
                1 => drop(bytes.splice(at..=at, [253, 255, 255, 255, 255, 255, 255, 255, 63])),
                2 => drop(bytes.remove(at)),
                _ => bytes[at] ^= 1 << dice.below(8),
            }
            let Ok(mut reader) = open(&bytes::join(&blocks)) else { continue };
            let (frames, losses) = read_on(&mut reader);
            caught += usize::from(!losses.is_empty());
            for frame in &frames {
                let expected = &truth[frame.tick as usize];
                assert_eq!(essentials(frame), essentials(expected), "seed {seed}, round {round}");
            }
            reader.seek(dice.below(truth.len()) as u64).unwrap();
            read_on(&mut reader);
        }
        assert!(caught > rounds / 5, "the damage was too mild: {caught} of {rounds}");
    }
}

#[test]
fn a_false_length_takes_no_memory() {
    let (file, truth) = record(TINY, options(false, 4));
    let blocks = bytes::split(&file);
    let mut variants = Vec::new();
    for huge in [1 << 40, 1 << 62, u64::MAX] {
        let (mut variant, Block { kind, ticks, span, .. }) = (file.clone(), &blocks[1]);
        variant[span.start..][..40].copy_from_slice(&bytes::head(*kind, 1, *ticks, huge, &[]));
        variants.push(variant);
        for field in [0..8, 8..16] {
            variants.push(bytes::join_with(&blocks, |number, body| {
                if number == 1 {
                    body[field.clone()].copy_from_slice(&huge.to_le_bytes());
                }
            }));
        }
    }
    let mut bomb = blocks.clone();
    bomb[1].values.resize(64 << 20, 0);
    variants.push(bytes::join(&bomb));
    for variant in variants {
        let (frames, losses) = read_on(&mut open(&variant).unwrap());
        assert_eq!((frames, losses.len()), (truth[4..].to_vec(), 1));
        let message = losses[0].to_string();
        assert!(message.contains("false length") || message.contains("too short"), "{message}");
    }
}

#[test]
fn a_seek_finds_its_way_without_the_index_or_with_a_wrong_one() {
    let (file, truth) = record(TINY, options(true, 4));
    let mut blocks = bytes::split(&file);
    let cut = file[..blocks.last().unwrap().span.start].to_vec();
    blocks.last_mut().unwrap().values = vec![2, 0, 16, 8, 17];
    for variant in [cut, bytes::join(&blocks)] {
        let mut reader = open(&variant).unwrap();
        for tick in [9, 2, 5] {
            reader.seek(tick).unwrap();
            assert_eq!(seen(reader.next_frame().unwrap().unwrap()), truth[tick as usize]);
        }
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let (file, _) = record(TINY, options(true, 4));
    let newer = [&bytes::preamble(3)[..], &file[16..]].concat();
    assert!(matches!(open(&newer), Err(RecordError::NewerFormat { version: 3, .. })));
    let as_text: Vec<u8> = file.iter().copied().filter(|&byte| byte != b'\r').collect();
    let folder = Folder::with(TINY);
    for (bytes, words) in [
        (&newer[..], "written by a newer layersim: it has format version 3"),
        (&as_text, "copied as text"),
        (TINY.as_bytes(), "f is not a layersim recording: it is text"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "a compressed file"),
        (b"", "it is empty"),
    ] {
        folder.write("f", bytes);
        folder.run("replay f").exits(2).says(words);
    }
    folder.run("replay absent").exits(2).says("cannot read absent");
    folder.write("f", &file[..30]);
    folder.run("replay f").exits(3).says("cut short in its header");
    folder.write("f", &file);
    folder.run("run f").exits(2).says("f is a recording");
}

#[test]
fn recover_makes_a_sound_file_of_what_is_left() {
    for compact in [false, true] {
        let (mut file, truth) = record(EVERYTHING, options(compact, 10));
        let blocks = bytes::split(&file);
        let keyframe =
            |tick| blocks.iter().find(|it| (it.kind, it.ticks.0) == (b'K', tick)).unwrap();
        file[keyframe(10).span.end + 45] ^= 4;
        file.truncate(keyframe(40).span.end + 5);
        let folder = Folder::with("");
        folder.write("hurt", &file);
        let replay = folder.run("replay hurt --trace -").exits(3);
        let replay = replay.says("ticks 11 to 19 are lost").says("ticks 41 to 48 are lost");
        folder.run("replay hurt --from 20 --to 40").exits(0);
        folder.run("replay hurt --from 15 --to 25").exits(3).says("ticks 15 to 19 are lost");
        folder.run("replay hurt --from 44").exits(3).says("ticks 44 to 48 are lost");
        folder.run("replay hurt --verify").exits(3);
        folder.run("run --resume hurt --from 12").exits(3).says("12 to 19 are lost");
        folder.run("why hurt --tick 12 --watcher 1 --target 2").exits(3);
        folder.run("why hurt --tick 20 --watcher 1 --target 2").exits(0);

        let report = folder.run("recover hurt --output sound --json").exits(0).json();
        assert_eq!((&report["saved_ticks"], &report["lost"][0]["to"]), (&32.into(), &19.into()));
        assert_eq!(read_whole(&folder.read("sound")), [&truth[..=10], &truth[20..=40]].concat());
        let again = folder.run("replay sound --verify --trace -").exits(0);
        assert_eq!(again.says("a gap between ticks 10 and 20").out, replay.out);
        folder.run("recover hurt --output ./hurt").exits(2);
        assert_eq!(folder.read("hurt"), file);

        folder.write("hurt", &file[..keyframe(0).span.end - 1]);
        assert!(recover(folder.path("hurt"), folder.path("none")).unwrap_err().is_damage());
        assert_eq!(folder.names(), ["hurt", "s.toml", "sound"]);
    }
}
