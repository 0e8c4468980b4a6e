//! The HAR 1.2 format.

mod convert;
mod read;
mod write;

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

pub const MAX_RECORDING_BYTES: u64 = 512 << 20;
pub const MAX_ENTRIES: usize = 1_000_000;

const TEXT_FRAME: i8 = 1;
const BINARY_FRAME: i8 = 2;
const CLOSE_FRAME: i8 = 8;
/// Chrome's word for a request that the page gave up on.
const CANCELLED: &str = "net::ERR_ABORTED";

/// As UTF-8, whichever byte order mark the file has.
pub(crate) fn decoded(file: impl Read) -> impl Read {
    BufReader::with_capacity(1 << 16, DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}
