//! Turns the bytes of a file into UTF-8 as they are read, whichever way an editor or a shell saved them.

use std::io::{self, BufRead, BufReader, Cursor, Read};

/// A reader of the same text in UTF-8, without its byte-order mark. UTF-8 passes through unchecked.
pub fn to_utf8<'a>(mut bytes: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut head = Vec::new();
    bytes.by_ref().take(4).read_to_end(&mut head)?;
    // Without a mark, the zero bytes of the first character, which is ASCII, give the encoding away.
    let (mark, big_endian) = match head[..] {
        [0xFF, 0xFE, 0, 0] | [0, 0, 0xFE, 0xFF] | [1..=0x7F, 0, 0, 0] | [0, 0, 0, 1..=0x7F] => {
            return Err(invalid("the text is UTF-32; save it as UTF-8"));
        }
        [0xEF, 0xBB, 0xBF, ..] => (3, None),
        [0xFF, 0xFE, ..] => (2, Some(false)),
        [0xFE, 0xFF, ..] => (2, Some(true)),
        [1..=0x7F, 0, ..] => (0, Some(false)),
        [0, 1..=0x7F, ..] => (0, Some(true)),
        _ => (0, None),
    };
    let bytes = BufReader::with_capacity(1 << 16, Cursor::new(head.split_off(mark)).chain(bytes));
    Ok(match big_endian {
        None => Box::new(bytes),
        Some(big_endian) => Box::new(BufReader::new(Utf16 { bytes: bytes.bytes(), big_endian })),
    })
}

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

struct Utf16<R> {
    bytes: io::Bytes<R>,
    big_endian: bool,
}

impl<R: Read> Utf16<R> {
    fn unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let pair = [first, self.bytes.next().ok_or_else(|| invalid("the UTF-16 text ends in half a character"))??];
        Ok(Some(if self.big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }))
    }

    fn character(&mut self) -> io::Result<Option<char>> {
        let Some(first) = self.unit()? else { return Ok(None) };
        let second = if (0xD800..0xDC00).contains(&first) { self.unit()? } else { None };
        let decoded = char::decode_utf16([first].into_iter().chain(second)).next().transpose();
        decoded.map_err(|_| invalid("the UTF-16 text holds an unpaired surrogate"))
    }
}

impl<R: Read> Read for Utf16<R> {
    /// Gives one character at a time. It is only read through a `BufReader`, whose buffer has room for one.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.character()?.map_or(Ok(0), |character| character.encode_utf8(&mut [0; 4]).as_bytes().read(buffer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<String, String> {
        let mut decoded = Vec::new();
        let read = to_utf8(bytes).and_then(|mut text| text.read_until(0, &mut decoded));
        read.map(|_| String::from_utf8(decoded).unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn decodes_utf8_and_utf16_with_or_without_a_mark() {
        for saved in ["a: é😀\n", "\u{feff}a: é😀\n"] {
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), "a: é😀\n");
            }
        }
    }

    #[test]
    fn names_what_it_cannot_decode() {
        assert!(decode(b"\xFF\xFE\0\0a\0\0\0").unwrap_err().contains("UTF-32"));
        assert!(decode(b"\xFF\xFEa\0b").unwrap_err().contains("half a character"));
        assert!(decode(b"\xFF\xFE\x3D\xD8a\0").unwrap_err().contains("unpaired surrogate"));
    }
}
