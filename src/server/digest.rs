//! A hash that is the same in every build, for what replicas compare with each other.

use ring::digest::{SHA256, digest};

/// SHA-256, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    digest(&SHA256, bytes.as_ref()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_gives_the_standard_s_own_example() {
        assert_eq!(super::sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
