//! Variable-length integers, as `specs/varint.muro` specifies them.

/// The bit of a byte that says that another follows.
const MORE: u8 = 0x80;
/// The most bytes of one number.
const LONGEST: usize = 5;

/// Why some bytes do not begin with a number.
#[derive(Debug, PartialEq, serde::Serialize)]
pub enum Error {
    /// They end before the number does.
    Truncated,
    /// The number does not fit 32 bits.
    Overflow,
    /// The number has a shorter form.
    Overlong,
}

/// Seven bits to a byte, the lowest first.
pub fn encode(mut number: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= u32::from(MORE) {
        bytes.push(number as u8 | MORE);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// The length of what [`encode`] gives.
pub fn encoded_len(number: u32) -> usize {
    number.checked_ilog2().map_or(1, |top| top as usize / 7 + 1)
}

/// The first number, and the bytes after it.
pub fn decode(bytes: &[u8]) -> Result<(u32, &[u8]), Error> {
    let mut number = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if at == LONGEST - 1 && byte > 0x0f {
            return Err(Error::Overflow);
        }
        number |= u32::from(byte & !MORE) << (7 * at);
        match byte {
            0 if at > 0 => return Err(Error::Overlong),
            ..MORE => return Ok((number, &bytes[at + 1..])),
            _ => {}
        }
    }
    Err(Error::Truncated)
}

/// Numbers 0, -1, 1, -2, … from 0 on, so that those near zero are small.
pub fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

/// Undoes [`zigzag`].
pub fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}
