//! Components as a ConfigMap or a file holds them: raw, or compressed to fit.

use std::io::Read as _;

use flate2::Compression;
use flate2::read::{GzEncoder, MultiGzDecoder};

use super::SourceError;
use crate::MAX_COMPONENT_BYTES;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// Decompresses gzip, up to the size of the largest component. Anything else is returned as it is.
pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>, SourceError> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes.to_vec());
    }
    let mut unpacked = Vec::new();
    let mut decoder = MultiGzDecoder::new(bytes).take(MAX_COMPONENT_BYTES as u64 + 1);
    decoder.read_to_end(&mut unpacked).map_err(|error| SourceError::Gzip(error.to_string()))?;
    if unpacked.len() > MAX_COMPONENT_BYTES {
        return Err(SourceError::Oversized { what: "unpacked component", limit: MAX_COMPONENT_BYTES });
    }
    Ok(unpacked)
}

/// The same bytes always give the same result.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    // Neither a slice nor a vector fails.
    let _ = GzEncoder::new(bytes, Compression::best()).read_to_end(&mut packed);
    packed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_and_compressed_bytes_give_the_same() {
        let component = b"\0asm and so on";
        assert_eq!(unpack(component).unwrap(), component);
        assert_eq!(unpack(&pack(component)).unwrap(), component);
    }

    #[test]
    fn gzip_that_is_cut_short_is_refused() {
        let packed = pack(b"\0asm and so on");
        assert_eq!(unpack(&packed[..packed.len() - 1]).unwrap_err().reason(), "Truncated");
    }

    #[test]
    fn a_small_file_cannot_unpack_without_end() {
        let bomb = pack(&vec![0; 1 << 20]).repeat(900);
        assert!(bomb.len() < 1 << 20);
        assert_eq!(unpack(&bomb).unwrap_err().to_string(), "the unpacked component is larger than the limit of 64 MiB");
    }
}
