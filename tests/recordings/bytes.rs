//! Takes a recording apart and puts it together again, with every checksum made right.

#[derive(Clone)]
pub struct Block {
    /// That of its file.
    pub version: u32,
    pub kind: u8,
    pub ticks: (u64, u64),
    pub values: Vec<u8>,
    pub tail: Vec<u8>,
    /// Where it was in the file that it came from.
    pub span: std::ops::Range<usize>,
}

fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap())
}

pub fn preamble(version: u32) -> Vec<u8> {
    let start = [&b"\x89LSR\r\n\x1a\n"[..], &version.to_le_bytes()].concat();
    [&start[..], &crc32fast::hash(&start).to_le_bytes()].concat()
}

pub fn split(file: &[u8]) -> Vec<Block> {
    let version = file[8].into();
    assert_eq!(file[..16], preamble(version));
    let (mut blocks, mut at) = (Vec::new(), 16);
    while at < file.len() {
        let ticks = (u64_at(file, at + 8), u64_at(file, at + 16));
        let body = &file[at + 40..][..u64_at(file, at + 24) as usize];
        assert_eq!(
            file[at..at + 40],
            head(file[at + 3], blocks.len(), ticks, body.len() as u64, body)
        );
        let (packed, tail) = body[16..].split_at(u64_at(body, 8) as usize);
        let values = zstd::decode_all(packed).unwrap();
        assert_eq!(values.len() as u64, u64_at(body, 0));
        let span = at..at + 40 + body.len();
        blocks.push(Block {
            version,
            kind: file[at + 3],
            ticks,
            values,
            tail: tail.into(),
            span: span.clone(),
        });
        at = span.end;
    }
    blocks
}

pub fn head(kind: u8, number: usize, ticks: (u64, u64), length: u64, body: &[u8]) -> Vec<u8> {
    let mut head = vec![0xb1, b'L', b'K', kind];
    head.extend((number as u32).to_le_bytes());
    head.extend([ticks.0, ticks.1, length].iter().flat_map(|it| it.to_le_bytes()));
    head.extend(crc32fast::hash(body).to_le_bytes());
    head.extend(crc32fast::hash(&head).to_le_bytes());
    head
}

pub fn join(blocks: &[Block]) -> Vec<u8> {
    join_with(blocks, |_, _| {})
}

/// `alter` may change each numbered body before it is sealed.
pub fn join_with(blocks: &[Block], mut alter: impl FnMut(usize, &mut Vec<u8>)) -> Vec<u8> {
    let mut file = preamble(blocks[0].version);
    for (number, block) in blocks.iter().enumerate() {
        let packed = zstd::bulk::compress(&block.values, 1).unwrap();
        let [unpacked, length] =
            [block.values.len(), packed.len()].map(|n| (n as u64).to_le_bytes());
        let offset = (file.len() as u64).to_le_bytes();
        let tail = if block.kind == b'E' { &offset[..] } else { &block.tail };
        let mut body = [&unpacked[..], &length, &packed, tail].concat();
        alter(number, &mut body);
        file.extend(head(block.kind, number, block.ticks, body.len() as u64, &body));
        file.extend(body);
    }
    file
}
