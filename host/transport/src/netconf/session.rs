use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use tokio::sync::watch;

use super::hello::{Abilities, Hello};
use super::reply::{self, Expect};
use super::request::{self, RpcName, check_fragment};
use super::subscription::Inbox;
use super::transaction::Transaction;
use super::wire::Wire;
use crate::backoff::Backoff;
use crate::ssh::{Peer, connection_lost};
use crate::{Deadline, Deadlines, Error, Target};

/// The longest that [`Session::close`] waits for the device to take part.
const CLOSING_TIME: Duration = Duration::from_secs(5);

/// A NETCONF session, good for any number of requests, one at a time.
///
/// A request that times out, is cancelled or is answered with nonsense closes the session, as dropping it does. The
/// device then releases our locks, discards what we staged and undoes a commit that we have not confirmed.
pub struct Session {
    wire: Option<Wire>,
    peer: Peer,
    last_message_id: u64,
    pub(super) hello: Hello,
    pub(super) deadlines: Deadlines,
    /// Present while we hold the lock.
    pub(super) transaction: Option<Transaction>,
    /// Present once we have subscribed.
    pub(super) inbox: Option<Inbox>,
}

impl Session {
    /// Connects, checks the host key, logs in and exchanges hellos.
    pub async fn connect(target: &Target) -> Result<Self, Error> {
        let deadlines = target.deadlines;
        // Boxed, or the handshake's large state would be part of every caller's future.
        let (wire, peer, hello) = deadlines.enforce(Deadline::Connect, Box::pin(Wire::open(target))).await?;
        Ok(Self { wire: Some(wire), peer, last_message_id: 0, hello, deadlines, transaction: None, inbox: None })
    }

    /// The `SHA256:` fingerprint of the key that the device showed.
    pub fn host_key(&self) -> &str {
        &self.peer.host_key
    }

    pub fn peer_address(&self) -> IpAddr {
        self.peer.address
    }

    pub fn capabilities(&self) -> &[String] {
        &self.hello.capabilities
    }

    pub fn abilities(&self) -> Abilities {
        self.hello.abilities()
    }

    pub fn is_open(&self) -> bool {
        self.wire.as_ref().is_some_and(Wire::is_open)
    }

    /// Reads the running configuration through a subtree filter, backing off while the device is busy.
    ///
    /// Returns the `<data>` element with every namespace in scope declared on it.
    pub async fn get_config(&mut self, filter: &str) -> Result<String, Error> {
        self.call_patiently(&get_config(filter)?, Expect::Data).await
    }

    /// Like [`Self::get_config`], without reading the data. The text is fit only to be compared with an earlier one.
    pub async fn skim_config(&mut self, filter: &str) -> Result<String, Error> {
        self.call_patiently(&get_config(filter)?, Expect::UncheckedData).await
    }

    /// Reads operational state, as [`Self::get_config`] reads configuration.
    pub async fn get(&mut self, filter: &str) -> Result<String, Error> {
        self.call_patiently(&format!("<get>{}</get>", subtree(filter)?), Expect::Data).await
    }

    /// Calls an RPC that is not one of NETCONF's own, once. Returns the `<rpc-reply>` without its message-id.
    pub async fn rpc(&mut self, operation: &str) -> Result<String, Error> {
        let name = RpcName::of(operation)?;
        if name.is_protocol_operation() {
            return Err(Error::InvalidRequest(format!("{name} is an operation of NETCONF itself")));
        }
        self.call(operation, Expect::Anything).await
    }

    /// Unlocks and says goodbye. The socket is closed whether or not the device takes part.
    pub async fn close(mut self) {
        let patience = CLOSING_TIME.min(self.deadlines.idle);
        let goodbye = async {
            // If either fails, hanging up has the same effect.
            self.unlock().await.ok();
            self.call("<close-session/>", Expect::Ok).await.ok();
            if let Some(wire) = self.wire.take() {
                wire.close().await;
            }
        };
        tokio::time::timeout(patience, goodbye).await.ok();
    }

    pub(super) fn hang_up(&mut self) {
        self.wire = None;
        self.transaction = None;
    }

    pub(super) async fn call(&mut self, operation: &str, expect: Expect) -> Result<String, Error> {
        // The wire goes back only once the reply is in, so every other way out, cancellation included, closes it.
        let mut wire = self.wire.take().ok_or_else(connection_lost)?;
        self.last_message_id += 1;
        let request = request::envelope(self.last_message_id, operation);
        let (deadlines, inbox) = (self.deadlines, &mut self.inbox);
        let answered = async {
            let mut document = wire.exchange(&request, deadlines).await?;
            while inbox.as_mut().is_some_and(|inbox| inbox.files(&document)) {
                document = wire.receive(deadlines).await?;
            }
            Ok(document)
        };
        let document = deadlines.enforce(Deadline::Operation, answered).await?;
        let outcome = reply::read(&document, self.last_message_id, expect);
        if !matches!(outcome, Err(Error::Protocol(_))) {
            self.wire = Some(wire);
        }
        outcome
    }

    /// Changes whenever the device has sent something, and closes with the connection.
    pub(super) fn arrivals(&self) -> Result<watch::Receiver<()>, Error> {
        self.wire.as_ref().map(Wire::arrivals).ok_or_else(connection_lost)
    }

    /// Files what came between requests, without waiting for more.
    pub(super) fn take_in_arrivals(&mut self) -> Result<(), Error> {
        let mut wire = self.wire.take().ok_or_else(connection_lost)?;
        for document in wire.arrived()? {
            if !self.inbox.as_mut().is_some_and(|inbox| inbox.files(&document)) {
                return Err(Error::Protocol("the device sent a message that answers no request".into()));
            }
        }
        self.wire = Some(wire);
        Ok(())
    }

    /// For operations that leave no trace when they are refused.
    pub(super) async fn call_patiently(&mut self, operation: &str, expect: Expect) -> Result<String, Error> {
        let mut backoff = Backoff::new(self.deadlines.lock);
        loop {
            match self.call(operation, expect).await {
                Err(Error::Busy(_)) if backoff.pause().await => {}
                outcome => return outcome,
            }
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("peer", &self.peer).field("open", &self.is_open()).finish_non_exhaustive()
    }
}

fn get_config(filter: &str) -> Result<String, Error> {
    Ok(format!("<get-config><source><running/></source>{}</get-config>", subtree(filter)?))
}

fn subtree(filter: &str) -> Result<String, Error> {
    check_fragment(filter)?;
    Ok(format!(r#"<filter type="subtree">{filter}</filter>"#))
}
