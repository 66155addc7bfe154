//! A TCP connection that can be cut from outside the task that drives it.
//!
//! russh moves its stream into a task that cannot be aborted, and that task does not notice a dropped handle while it
//! is blocked on a peer that has stopped reading. Shutting the socket down fails its I/O, whatever it is waiting for.

use std::io;
use std::net::{IpAddr, Shutdown};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::Duration;

use parking_lot::Mutex;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub(super) struct Socket(Arc<Mutex<TcpStream>>);

/// Cuts the connection when dropped.
pub(super) struct Tether(Weak<Mutex<TcpStream>>);

impl Socket {
    pub(super) async fn connect(address: &str, port: u16) -> io::Result<(Self, Tether, IpAddr)> {
        let stream = TcpStream::connect((address, port)).await?;
        stream.set_nodelay(true)?;
        let peer = stream.peer_addr()?.ip();
        let shared = Arc::new(Mutex::new(stream));
        let tether = Tether(Arc::downgrade(&shared));
        Ok((Self(shared), tether, peer))
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        let Some(shared) = self.0.upgrade() else { return };
        let stream = shared.lock();
        let socket = SockRef::from(&*stream);
        // With no lingering the kernel drops what is still queued, so an abandoned write cannot arrive minutes later.
        // Both calls fail only on a connection that is already gone.
        socket.set_linger(Some(Duration::ZERO)).ok();
        socket.shutdown(Shutdown::Both).ok();
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock()).poll_read(cx, buf)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.0.lock()).poll_write(cx, buf)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock()).poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock()).poll_shutdown(cx)
    }
}
