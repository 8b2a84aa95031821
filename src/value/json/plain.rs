//! Finds where a JSON string stops being plain text, eight bytes at a time.

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// How many bytes come before the first quote, backslash or control character.
#[inline]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((chunk, after)) = rest.split_first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        // Flipping bit 1 turns a quote into a space and keeps the control characters below it.
        let special = below(word ^ (EACH_BYTE * 2), b' ' + 1) | below(word ^ (EACH_BYTE * u64::from(b'\\')), 1);
        if special != 0 {
            return bytes.len() - rest.len() + special.trailing_zeros() as usize / 8;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|&&byte| is_plain(byte)).count()
}

/// The lowest bit that this sets is in the first byte that is less than `limit`.
#[inline]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(EACH_BYTE * u64::from(limit)) & !word & (EACH_BYTE << 7)
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte >= b' ' && byte != b'"' && byte != b'\\'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_judged_alike_in_every_place() {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..19).map(move |place| (byte, place))) {
            for filler in [b' ', b'!', b'#', b']', 0x80, 0xff] {
                let mut bytes = [filler; 19];
                bytes[place] = byte;
                assert_eq!(plain_length(&bytes), if is_plain(byte) { 19 } else { place }, "{bytes:?}");
            }
        }
    }
}
