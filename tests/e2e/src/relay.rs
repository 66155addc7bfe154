//! A way to the API server that a test can cut.

use std::net::{Ipv4Addr, SocketAddr};

use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::block_on;

pub struct Relay {
    kubeconfig: String,
    is_open: watch::Sender<bool>,
}

impl Relay {
    pub fn before(kubeconfig: &str) -> Self {
        let server = kubeconfig.lines().find_map(|line| line.trim().strip_prefix("server: https://"));
        let server: SocketAddr = server.and_then(|it| it.parse().ok()).expect("the kubeconfig names a server");
        let (is_open, state) = watch::channel(true);
        let address = block_on(async {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("loopback has a free port");
            let address = listener.local_addr().expect("a bound socket has an address");
            tokio::spawn(serve(listener, server, state));
            address
        });
        Self { kubeconfig: kubeconfig.replace(&server.to_string(), &address.to_string()), is_open }
    }

    /// The same one, through the relay.
    pub fn kubeconfig(&self) -> &str {
        &self.kubeconfig
    }

    /// Ends every connection, and each new one.
    pub fn cut(&self) {
        self.is_open.send_replace(false);
    }

    pub fn mend(&self) {
        self.is_open.send_replace(true);
    }
}

async fn serve(listener: TcpListener, server: SocketAddr, state: watch::Receiver<bool>) {
    while let Ok((mut client, _)) = listener.accept().await {
        let mut state = state.clone();
        tokio::spawn(async move {
            let carry = async { copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await };
            tokio::select! {
                biased;
                _ = state.wait_for(|is_open| !is_open) => {}
                _ = carry => {}
            }
        });
    }
}
