//! TFTP: boot scripts, and nothing else. It takes no writes.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_tftp::packet::Error;
use async_tftp::server::{Handler, TftpServerBuilder};
use futures::io::{Cursor, Sink};
use http::HeaderMap;

use crate::Fleet;
use crate::desk::Desk;
use crate::seats::{Seat, Seats};

/// The largest block that fits an Ethernet frame.
const MAX_BLOCK_BYTES: u16 = 1468;
/// These bound what one forged request makes us send to a third party.
const RESENDS: u32 = 5;
const BLOCKS_IN_FLIGHT: u16 = 1;
const RESEND_AFTER: Duration = Duration::from_secs(2);

/// Binds the socket, and returns what serves it.
pub(crate) async fn listen<F: Fleet>(
    address: SocketAddr,
    desk: Arc<Desk<F>>,
) -> async_tftp::Result<impl Future<Output = ()>> {
    let builder = TftpServerBuilder::with_handler(Scripts { desk, seats: Seats::default() })
        .bind(address)
        .block_size_limit(MAX_BLOCK_BYTES)
        .window_size_limit(BLOCKS_IN_FLIGHT)
        .max_send_retries(RESENDS)
        .timeout(RESEND_AFTER)
        .ignore_client_timeout();
    let server = builder.build().await?;
    tracing::info!("boot scripts are served over TFTP on {}", server.listen_addr()?);
    Ok(async {
        if let Err(error) = server.serve().await {
            tracing::error!("TFTP has stopped: {error}");
        }
    })
}

struct Scripts<F> {
    desk: Arc<Desk<F>>,
    seats: Seats,
}

/// The server keeps it for as long as the transfer has a socket.
struct Transfer {
    script: Arc<str>,
    _seat: Seat,
}

impl AsRef<[u8]> for Transfer {
    fn as_ref(&self) -> &[u8] {
        self.script.as_bytes()
    }
}

impl<F: Fleet> Handler for Scripts<F> {
    type Reader = Cursor<Transfer>;
    type Writer = Sink;

    async fn read_req_open(&mut self, client: &SocketAddr, path: &Path) -> Result<(Self::Reader, Option<u64>), Error> {
        let from = client.ip().to_canonical();
        let seat = self.desk.admits(from).then(|| self.seats.take(from)).flatten();
        let seat = seat.ok_or_else(|| Error::Msg("too many requests".into()))?;
        let path = path.to_str().ok_or(Error::FileNotFound)?;
        let script = self.desk.script(from, path, &HeaderMap::new()).await.map_err(|_| Error::FileNotFound)?;
        let size = script.len().try_into().ok();
        Ok((Cursor::new(Transfer { script, _seat: seat }), size))
    }

    async fn write_req_open(&mut self, _: &SocketAddr, _: &Path, _: Option<u64>) -> Result<Sink, Error> {
        Err(Error::PermissionDenied)
    }
}
