//! A mutation that leaves a text well formed, so that it reaches the code behind the syntax.

const AWKWARD: [&str; 20] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-17",
    "0.5",
    "1e-300",
    "255",
    "256",
    "16385",
    "65535",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "999999999999",
    "-999999999999",
    "9223372036854775807",
    "1e308",
];

/// The text with one of its numbers replaced. `choice` picks the number and what takes its place.
pub fn replace_one(text: &[u8], choice: u32) -> Option<Vec<u8>> {
    let in_number = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
    let mut parts: Vec<_> = text.chunk_by(|a, b| in_number(a) == in_number(b)).collect();
    let mut numbers: Vec<_> =
        parts.iter_mut().filter(|part| part.iter().any(u8::is_ascii_digit)).collect();
    let chosen = (choice as usize / AWKWARD.len()).checked_rem(numbers.len())?;
    *numbers[chosen] = AWKWARD[choice as usize % AWKWARD.len()].as_bytes();
    Some(parts.concat())
}
