//! Finds where a JSON string stops being plain text, sixteen bytes at a time.

use wide::u8x16;

/// Where the first quote, backslash or control character is, from `at` on; the end if there is none.
#[inline(always)]
pub fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes.get(at..at + 16).and_then(<[u8]>::first_chunk) {
        let special = special_bytes(*chunk);
        if special != 0 {
            return at + special.trailing_zeros() as usize;
        }
        at += 16;
    }
    plain_end_in_tail(bytes, at)
}

#[cold]
fn plain_end_in_tail(bytes: &[u8], at: usize) -> usize {
    at + bytes.iter().skip(at).take_while(|&&byte| is_plain(byte)).count()
}

/// Whether no byte needs escaping. A tail shorter than a chunk is checked with loads that overlap the bytes before it.
#[inline(always)]
pub fn is_all_plain(bytes: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[u8; 16]> {
        let mut chunk = [b' '; 16];
        chunk[..N].copy_from_slice(bytes.first_chunk::<N>()?);
        chunk[8..8 + N].copy_from_slice(bytes.last_chunk::<N>()?);
        Some(chunk)
    }
    match (bytes.last_chunk(), ends::<8>(bytes).or_else(|| ends::<4>(bytes))) {
        (Some(&last), _) => {
            bytes.as_chunks().0.iter().fold(special_bytes(last), |all, &it| all | special_bytes(it)) == 0
        }
        (None, Some(both)) => special_bytes(both) == 0,
        (None, None) => bytes.iter().all(|&byte| is_plain(byte)),
    }
}

/// One bit for each byte.
#[inline(always)]
fn special_bytes(chunk: [u8; 16]) -> u32 {
    let chunk = u8x16::from_array(chunk);
    // Flipping this bit moves the quote next to the control characters, so one comparison finds both.
    let flipped = chunk ^ u8x16::splat(b'"' ^ b' ');
    let control_or_quote = flipped.min(u8x16::splat(b' ')).simd_eq(flipped);
    (control_or_quote | chunk.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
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
                assert_eq!((plain_end(&bytes, 0), is_all_plain(&bytes)), want, "{bytes:?}");
            }
        }
    }
}
