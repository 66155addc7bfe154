//! The device's end of one NETCONF session. It shares no framing code with the client.

use linecard_transport::netconf::BASE_NAMESPACE;
use roxmltree::{Document, Node};
use russh::server::Msg;
use russh::{Channel, ChannelStream};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

pub(crate) const BASE_1_0: &str = "urn:ietf:params:netconf:base:1.0";
pub(crate) const BASE_1_1: &str = "urn:ietf:params:netconf:base:1.1";
pub(crate) const RUNNING: &str = "urn:ietf:params:netconf:capability:writable-running:1.0";
pub(crate) const CANDIDATE: &str = "urn:ietf:params:netconf:capability:candidate:1.0";
pub(crate) const OK: &str = "<ok/>";

pub(crate) fn rpc_error(tag: &str, more: &str) -> String {
    format!("<rpc-error><error-tag>{tag}</error-tag><error-severity>error</error-severity>{more}</rpc-error>")
}

pub(crate) struct Peer {
    stream: BufReader<ChannelStream<Msg>>,
    chunked: bool,
    message_id: String,
}

impl Peer {
    pub(crate) fn new(channel: Channel<Msg>) -> Self {
        Self { stream: BufReader::new(channel.into_stream()), chunked: false, message_id: String::new() }
    }

    /// Says hello the moment the channel is open, before the client has even asked for the subsystem.
    pub(crate) async fn greet(mut self, capabilities: &[&str]) -> Self {
        let listed: String = capabilities.iter().map(|uri| format!("<capability>\n {uri}\n</capability>")).collect();
        self.send(format!("<hello xmlns='{BASE_NAMESPACE}'><capabilities>{listed}</capabilities></hello>")).await;
        let theirs = self.receive().await.unwrap();
        assert!(theirs.starts_with("<?xml") && theirs.contains(BASE_1_0) && theirs.contains(BASE_1_1), "{theirs}");
        self.chunked = capabilities.contains(&BASE_1_1);
        self
    }

    /// Sends bytes with no framing. They are lost if the client has gone.
    pub(crate) async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).await.ok();
    }

    pub(crate) async fn send(&mut self, message: impl AsRef<[u8]>) {
        let message = message.as_ref();
        let (head, tail) =
            if self.chunked { (format!("\n#{}\n", message.len()), "\n##\n") } else { (String::new(), "]]>]]>") };
        self.write([head.as_bytes(), message, tail.as_bytes()].concat()).await;
    }

    /// Ends the subsystem and leaves SSH up.
    pub(crate) async fn end(&mut self) {
        self.stream.shutdown().await.unwrap();
    }

    /// Waits for input and leaves it unread.
    pub(crate) async fn more_input(&mut self) {
        self.stream.fill_buf().await.unwrap();
    }

    pub(crate) async fn swallow(&mut self, bytes: usize) {
        self.stream.read_exact(&mut vec![0; bytes]).await.unwrap();
    }

    /// The next request in short, such as `lock candidate`, or nothing once the client has gone.
    pub(crate) async fn request(&mut self) -> Option<String> {
        let text = self.receive().await?;
        let document = Document::parse(&text).unwrap();
        let rpc = document.root_element();
        assert!(rpc.has_tag_name((BASE_NAMESPACE, "rpc")));
        self.message_id = rpc.attribute("message-id").unwrap().to_owned();
        let operation = rpc.first_element_child().unwrap();
        let leaves = operation.descendants().skip(1).filter(|node| !node.has_children());
        let word = |node: Node| if node.is_text() { node.text().unwrap() } else { node.tag_name().name() }.to_owned();
        Some([operation].into_iter().chain(leaves).map(word).collect::<Vec<_>>().join(" "))
    }

    /// The answer to the last request.
    pub(crate) fn reply(&self, body: &str) -> String {
        format!(
            r#"<rpc-reply xmlns="{BASE_NAMESPACE}" xmlns:t="urn:t" message-id="{}">{body}</rpc-reply>"#,
            self.message_id
        )
    }

    /// Answers each request until the client's `work` is done. Returns its outcome and the requests.
    pub(crate) async fn serve<T>(
        &mut self,
        work: impl Future<Output = T>,
        mut answer: impl FnMut(&str) -> String,
    ) -> (T, Vec<String>) {
        let mut requests = Vec::new();
        let serving = async {
            while let Some(request) = self.request().await {
                let reply = self.reply(&answer(&request));
                requests.push(request);
                self.send(reply).await;
            }
        };
        let outcome = alongside(work, serving).await;
        (outcome, requests)
    }

    async fn receive(&mut self) -> Option<String> {
        let mut message = Vec::new();
        if !self.chunked {
            while !message.ends_with(b"]]>]]>") {
                message.push(self.stream.read_u8().await.ok()?);
            }
            message.truncate(message.len() - 6);
            return Some(String::from_utf8(message).unwrap());
        }
        loop {
            assert_eq!(self.stream.read_u16().await.ok()?.to_be_bytes(), *b"\n#");
            let mut size = String::new();
            self.stream.read_line(&mut size).await.ok()?;
            if size == "#\n" {
                return Some(String::from_utf8(message).unwrap());
            }
            (&mut self.stream).take(size.trim_end().parse().unwrap()).read_to_end(&mut message).await.ok()?;
        }
    }
}

/// Runs the device's `script` for as long as the client's `work` takes.
pub(crate) async fn alongside<T>(work: impl Future<Output = T>, script: impl Future) -> T {
    tokio::pin!(work);
    tokio::select! {
        outcome = &mut work => outcome,
        _ = script => work.await,
    }
}
