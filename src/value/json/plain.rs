//! Finds where a JSON string stops being plain text, sixteen bytes at a time.

use wide::u8x16;

/// How many bytes come before the first quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((&chunk, after)) = rest.split_first_chunk() {
        let special = special_bytes(chunk);
        if special != 0 {
            return bytes.len() - rest.len() + special.trailing_zeros() as usize;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|&&byte| is_plain(byte)).count()
}

/// Whether all of it is plain. What is left after whole chunks is covered by parts that overlap.
#[inline(always)]
pub fn is_all_plain(bytes: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[u8; 16]> {
        let mut chunk = [b' '; 16];
        chunk[..N].copy_from_slice(bytes.first_chunk::<N>()?);
        chunk[8..8 + N].copy_from_slice(bytes.last_chunk::<N>()?);
        Some(chunk)
    }
    match bytes.last_chunk().copied().or_else(|| ends::<8>(bytes)).or_else(|| ends::<4>(bytes)) {
        Some(last) => special_bytes(last) == 0 && bytes.as_chunks().0.iter().all(|&chunk| special_bytes(chunk) == 0),
        None => bytes.iter().all(|&byte| is_plain(byte)),
    }
}

/// One bit for each byte.
#[inline(always)]
fn special_bytes(chunk: [u8; 16]) -> u32 {
    let chunk = u8x16::from_array(chunk);
    let control = chunk.min(u8x16::splat(b' ' - 1)).simd_eq(chunk);
    (control | chunk.simd_eq(u8x16::splat(b'"')) | chunk.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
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
        for (length, place) in (1..35).flat_map(|length| (0..length).map(move |place| (length, place))) {
            for byte in 0..=u8::MAX {
                let mut bytes = vec![b'a'; length];
                bytes[place] = byte;
                let want = if is_plain(byte) { (length, true) } else { (place, false) };
                assert_eq!((plain_length(&bytes), is_all_plain(&bytes)), want, "{bytes:?}");
            }
        }
    }
}
