//! Both framings of RFC 6242.

use std::io;

use tokio::io::{AsyncBufReadExt as _, AsyncRead, AsyncReadExt as _, AsyncWrite, AsyncWriteExt as _, BufReader};

const END_OF_MESSAGE: &[u8] = b"]]>]]>";
const LARGEST_MESSAGE: usize = 64 << 20;
/// Small enough that every long reply takes several.
const CHUNK: usize = 16 << 10;
/// `#`, ten digits and a line feed.
const LONGEST_HEADER: u64 = 12;

pub(crate) struct Wire<S> {
    stream: BufReader<S>,
    chunked: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Wire<S> {
    pub(crate) fn new(stream: S) -> Self {
        Self { stream: BufReader::with_capacity(2 * CHUNK, stream), chunked: false }
    }

    pub(crate) fn switch_to_chunks(&mut self) {
        self.chunked = true;
    }

    pub(crate) async fn send(&mut self, message: &str) -> io::Result<()> {
        let mut framed = Vec::with_capacity(message.len() + 64);
        if self.chunked {
            for chunk in message.as_bytes().chunks(CHUNK) {
                framed.extend_from_slice(format!("\n#{}\n", chunk.len()).as_bytes());
                framed.extend_from_slice(chunk);
            }
            framed.extend_from_slice(b"\n##\n");
        } else {
            framed.extend_from_slice(message.as_bytes());
            framed.extend_from_slice(END_OF_MESSAGE);
        }
        self.stream.write_all(&framed).await?;
        self.stream.flush().await
    }

    /// Waits for the first byte of a message. Unlike `receive`, it loses nothing if it is dropped.
    pub(crate) async fn begins(&mut self) -> io::Result<()> {
        self.stream.fill_buf().await.map(drop)
    }

    pub(crate) async fn receive(&mut self) -> io::Result<String> {
        let message = if self.chunked { self.receive_chunks().await } else { self.receive_delimited().await };
        String::from_utf8(message?).map_err(|_| broken("the message is not UTF-8"))
    }

    async fn receive_delimited(&mut self) -> io::Result<Vec<u8>> {
        let mut message = Vec::new();
        let mut limited = (&mut self.stream).take(LARGEST_MESSAGE as u64);
        while !message.ends_with(END_OF_MESSAGE) {
            if limited.read_until(b'>', &mut message).await? == 0 {
                return Err(broken("the message has no end"));
            }
        }
        message.truncate(message.len() - END_OF_MESSAGE.len());
        Ok(message)
    }

    async fn receive_chunks(&mut self) -> io::Result<Vec<u8>> {
        let mut message = Vec::new();
        while let Some(size) = self.chunk_size().await? {
            if size > LARGEST_MESSAGE - message.len() {
                return Err(broken("the message is too large"));
            }
            let mut chunk = vec![0; size];
            self.stream.read_exact(&mut chunk).await?;
            message.append(&mut chunk);
        }
        Ok(message)
    }

    /// Nothing at the end of a message.
    async fn chunk_size(&mut self) -> io::Result<Option<usize>> {
        if self.stream.read_u8().await? != b'\n' {
            return Err(broken("a chunk must begin with a line feed"));
        }
        let mut header = String::new();
        (&mut self.stream).take(LONGEST_HEADER).read_line(&mut header).await?;
        match header.strip_prefix('#').and_then(|rest| rest.strip_suffix('\n')) {
            Some("#") => Ok(None),
            Some(size) if !size.starts_with(['0', '+']) => size.parse().map(Some).map_err(|_| broken("bad chunk size")),
            _ => Err(broken("bad chunk header")),
        }
    }
}

fn broken(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
