//! The two message framings of RFC 6242.

use std::mem;

use crate::Error;

pub(super) const END_OF_MESSAGE: &str = "]]>]]>";

/// `\n#`, the ten digits of the largest size, and `\n`.
const LONGEST_HEADER: usize = 13;
/// Room made on a header's word alone. It spares an ordinary reply from being moved as it grows.
const MOST_RESERVED: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    /// NETCONF 1.0, and every hello.
    EndOfMessage,
    /// NETCONF 1.1.
    Chunked,
}

impl Framing {
    pub(super) fn encode(self, message: &str) -> String {
        match self {
            Self::EndOfMessage => format!("{message}{END_OF_MESSAGE}"),
            Self::Chunked => format!("\n#{}\n{message}\n##\n", message.len()),
        }
    }
}

/// Cuts a byte stream into messages, in time linear in its length however it is split.
pub(super) struct Decoder {
    limit: usize,
    input: Vec<u8>,
    /// End-of-message framing: how much of `input` cannot begin a delimiter.
    searched: usize,
    /// Chunked framing: the chunks so far, and how much of the last is still to come.
    message: Vec<u8>,
    chunk_left: usize,
}

enum Header {
    Chunk(usize),
    End,
}

impl Decoder {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, input: Vec::new(), searched: 0, message: Vec::new(), chunk_left: 0 }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) -> Result<(), Error> {
        // Input piles up undecoded while a request is being sent to a device that has already answered.
        self.admit(self.input.len().saturating_sub(LONGEST_HEADER))?;
        self.input.extend_from_slice(bytes);
        Ok(())
    }

    /// The next whole message, if it has arrived. The framing may change between messages.
    pub(super) fn next(&mut self, framing: Framing) -> Result<Option<Vec<u8>>, Error> {
        match framing {
            Framing::EndOfMessage => self.next_delimited(),
            Framing::Chunked => {
                let input = mem::take(&mut self.input);
                let mut rest = input.as_slice();
                let message = self.next_chunked(&mut rest);
                self.input = rest.to_vec();
                message
            }
        }
    }

    fn next_delimited(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let fresh = self.input.get(self.searched..).unwrap_or_default();
        let Some(offset) = memchr::memmem::find(fresh, END_OF_MESSAGE.as_bytes()) else {
            self.searched = self.input.len().saturating_sub(END_OF_MESSAGE.len() - 1);
            return self.admit(self.searched).map(|()| None);
        };
        let length = mem::take(&mut self.searched) + offset;
        self.admit(length)?;
        let rest = self.input.split_off(length + END_OF_MESSAGE.len());
        let mut message = mem::replace(&mut self.input, rest);
        message.truncate(length);
        Ok(Some(message))
    }

    fn next_chunked(&mut self, rest: &mut &[u8]) -> Result<Option<Vec<u8>>, Error> {
        loop {
            let (body, after) = rest.split_at(self.chunk_left.min(rest.len()));
            self.message.extend_from_slice(body);
            self.chunk_left -= body.len();
            *rest = after;
            if self.message.is_empty() {
                skip_padding(rest);
            }
            match take_header(rest)? {
                None => return Ok(None),
                Some(Header::End) if self.message.is_empty() => return Err(bad_header()),
                Some(Header::End) => return Ok(Some(mem::take(&mut self.message))),
                Some(Header::Chunk(size)) => {
                    self.admit(self.message.len().saturating_add(size))?;
                    self.message.reserve(size.min(MOST_RESERVED));
                    self.chunk_left = size;
                }
            }
        }
    }

    fn admit(&self, length: usize) -> Result<(), Error> {
        if length > self.limit { Err(Error::TooLarge { limit: self.limit }) } else { Ok(()) }
    }
}

/// Devices often follow their hello with a line break, which then stands before the first header's own.
fn skip_padding(input: &mut &[u8]) {
    while let [first, rest @ ..] = *input
        && first.is_ascii_whitespace()
        && rest.first().is_some_and(u8::is_ascii_whitespace)
    {
        *input = rest;
    }
}

fn take_header(input: &mut &[u8]) -> Result<Option<Header>, Error> {
    let line = match *input {
        [] | [_] => return Ok(None),
        [b'\n', b'#', line @ ..] => line,
        _ => return Err(bad_header()),
    };
    let mut parts = line.splitn(2, |byte| *byte == b'\n');
    let (Some(field), Some(rest)) = (parts.next(), parts.next()) else {
        return if input.len() < LONGEST_HEADER { Ok(None) } else { Err(bad_header()) };
    };
    *input = rest;
    match field {
        b"#" => Ok(Some(Header::End)),
        [b'1'..=b'9', ..] => {
            let size = str::from_utf8(field).ok().and_then(|digits| digits.parse::<u32>().ok());
            size.and_then(|size| size.try_into().ok()).map(|size| Some(Header::Chunk(size))).ok_or_else(bad_header)
        }
        _ => Err(bad_header()),
    }
}

fn bad_header() -> Error {
    Error::Protocol("the device sent a malformed chunk header".into())
}

#[cfg(test)]
mod tests;
