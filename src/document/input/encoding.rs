//! Turns the bytes of a file into UTF-8 as they are read.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A reader of the same text in UTF-8. UTF-8 passes through unchecked and with its byte-order mark, so that offsets in
/// the text are offsets in the file.
pub fn to_utf8(mut bytes: impl Read + Send + 'static) -> io::Result<Box<dyn BufRead + Send>> {
    let mut head = Vec::new();
    bytes.by_ref().take(2).read_to_end(&mut head)?;
    // The decoder goes by the mark alone. YAML 1.2, section 5.2, also allows UTF-16 without one.
    let unmarked = match head[..] {
        [1..=0x7F, 0] => Some(UTF_16LE),
        [0, 1..=0x7F] => Some(UTF_16BE),
        _ => None,
    };
    let text =
        DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).build(Cursor::new(head).chain(bytes));
    Ok(Box::new(BufReader::with_capacity(1 << 16, text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: Vec<u8>) -> String {
        io::read_to_string(to_utf8(Cursor::new(bytes)).unwrap()).unwrap()
    }

    #[test]
    fn decodes_utf16_with_or_without_a_mark_and_leaves_utf8_alone() {
        for saved in ["a: é😀\n", "\u{feff}a: é😀\n"] {
            assert_eq!(decode(saved.into()), saved);
            assert_eq!(decode(saved.encode_utf16().flat_map(u16::to_le_bytes).collect()), "a: é😀\n");
            assert_eq!(decode(saved.encode_utf16().flat_map(u16::to_be_bytes).collect()), "a: é😀\n");
        }
    }
}
