//! Finds where a JSON string stops being plain text, eight bytes at a time.

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// How many bytes come before the first quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((chunk, after)) = rest.split_first_chunk() {
        if let Some(place) = first_special(*chunk) {
            return bytes.len() - rest.len() + place;
        }
        rest = after;
    }
    // The last eight bytes overlap some that are known to be plain.
    match bytes.last_chunk() {
        Some(&chunk) => bytes.len() - 8 + first_special(chunk).unwrap_or(8),
        None => bytes.iter().take_while(|&&byte| is_plain(byte)).count(),
    }
}

#[inline]
fn first_special(chunk: [u8; 8]) -> Option<usize> {
    let word = u64::from_le_bytes(chunk);
    // Flipping bit 1 turns a quote into a space and keeps the control characters below it.
    let special = below(word ^ (EACH_BYTE * 2), b' ' + 1) | below(word ^ (EACH_BYTE * u64::from(b'\\')), 1);
    (special != 0).then(|| special.trailing_zeros() as usize / 8)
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
                assert_eq!(plain_length(&bytes[..=place]), place + usize::from(is_plain(byte)), "{bytes:?}");
            }
        }
    }
}
