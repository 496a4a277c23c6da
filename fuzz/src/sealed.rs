//! Mutations of the values inside recordings and saved maps, which are then packed and given
//! their checksums again. So the reader gets past those, and a finding is a file like any other.

use std::io::Read;

use libfuzzer_sys::fuzzer_mutate;

const PREAMBLE: usize = 16;
const BLOCK_HEAD: usize = 40;
const MAX_VALUES: u64 = 1 << 20;

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok()
}

fn checked(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn length(bytes: &[u8]) -> [u8; 8] {
    (bytes.len() as u64).to_le_bytes()
}

/// The values, mutated, and those packed.
fn mutate_packed(packed: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut values = Vec::new();
    let decoder = zstd::Decoder::with_buffer(packed).ok()?;
    decoder.single_frame().take(MAX_VALUES).read_to_end(&mut values).ok()?;
    let (size, limit) = (values.len(), values.len() + 64);
    values.resize(limit, 0);
    let size = fuzzer_mutate(&mut values, size, limit);
    values.truncate(size);
    let packed = zstd::bulk::compress(&values, 1).ok()?;
    Some((values, packed))
}

pub fn mutate_saved_map(file: &[u8]) -> Option<Vec<u8>> {
    let (_, packed) = mutate_packed(file.get(PREAMBLE + 12..)?)?;
    let head = checked([&file[..PREAMBLE], &length(&packed)].concat());
    Some(checked([head, packed].concat()))
}

/// `choice` picks the block, and whether its head or its values change.
pub fn mutate_recording(file: &[u8], choice: u32) -> Option<Vec<u8>> {
    let (preamble, mut rest) = file.split_at_checked(PREAMBLE)?;
    let mut blocks = Vec::new();
    while let Some((head, after)) = rest.split_at_checked(BLOCK_HEAD) {
        let body;
        (body, rest) = after.split_at_checked(number(head, 24)?)?;
        blocks.push((head[..24].to_vec(), body.to_vec()));
    }
    let chosen = (choice as usize / 8).checked_rem(blocks.len())?;
    let (head, body) = &mut blocks[chosen];
    if choice % 8 == 0 {
        fuzzer_mutate(&mut head[3..], 21, 21);
    } else {
        let (old, tail) = body.get(16..)?.split_at_checked(number(body, 8)?)?;
        let (values, mut packed) = mutate_packed(old)?;
        // Where it can, the block keeps its length, so that the index still leads to the others.
        packed.resize(packed.len().max(old.len()), 0);
        *body = [&length(&values)[..], &length(&packed), &packed, tail].concat();
    }
    let mut file = preamble.to_vec();
    for (head, mut body) in blocks {
        if let Some(own_offset) = body.last_chunk_mut().filter(|_| head[3] == b'E') {
            *own_offset = length(&file);
        }
        let checksum = crc32fast::hash(&body).to_le_bytes();
        file.extend(checked([&head[..], &length(&body), &checksum].concat()));
        file.extend(body);
    }
    Some(file)
}
