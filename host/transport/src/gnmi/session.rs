//! The four calls of gNMI.

use std::net::IpAddr;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::channel::{Channel, Endpoint, Replies, Rpc, is_not_found};
use super::convert::{self, Reader};
use super::{Capabilities, DataType, Edit, Event, Query, Trigger, Update, proto};
use crate::tls::{Health, Target};
use crate::{Deadline, Error};

/// A login to one device. It connects again when the device has closed an idle connection.
pub struct Session {
    endpoint: Arc<Endpoint>,
    capabilities: Capabilities,
    health: Health,
    /// Locked for the whole of a call: some devices answer a Get from old data while a Set runs.
    channel: Mutex<Option<Channel>>,
}

/// A stream on a connection of its own, since some devices allow only one on each. Dropping it ends both.
pub struct Subscription(Replies<proto::SubscribeResponse>);

impl Session {
    /// Asks for the capabilities, which also tries the credential.
    pub async fn connect(target: &Target) -> Result<Self, Error> {
        let channel = Channel::open(target).await?;
        let offer = channel.unary(Rpc::Capabilities, proto::Empty {});
        let capabilities = convert::capabilities(target.deadlines.enforce(Deadline::Connect, offer).await?);
        let endpoint = Arc::clone(channel.endpoint());
        Ok(Self { endpoint, capabilities, health: Health::default(), channel: Mutex::new(Some(channel)) })
    }

    pub fn peer_address(&self) -> IpAddr {
        self.endpoint.dialer.peer.ip()
    }

    pub fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    /// Why the session should be replaced: a rejected login, a refused certificate or a call with no reply.
    pub fn failure(&self) -> Option<Error> {
        self.health.failure()
    }

    /// `NotFound` gives no updates, even when only one of the paths is absent.
    pub async fn get(&self, query: &Query, data_type: DataType) -> Result<Vec<Update>, Error> {
        let request = &convert::get_request(query, data_type);
        let get = |channel: Channel| async move {
            let reply: proto::GetResponse = channel.unary(Rpc::Get, request.clone()).await?;
            self.endpoint.check(reply.error)?;
            let (mut reader, mut updates) = (Reader::default(), Vec::new());
            for notification in reply.notification {
                updates.extend(reader.read(notification)?.0);
            }
            Ok(updates)
        };
        match self.read(get).await {
            Err(error) if is_not_found(&error) => Ok(Vec::new()),
            outcome => outcome,
        }
    }

    /// Reads through a subscription of mode ONCE.
    pub async fn subscribe_once(&self, query: &Query) -> Result<Vec<Update>, Error> {
        let request = &convert::subscribe_request(query, None);
        let gather = |channel: Channel| async move {
            let mut replies = channel.call::<_, proto::SubscribeResponse>(Rpc::Subscribe, request.clone()).await?;
            let (mut reader, mut updates) = (Reader::default(), Vec::new());
            // A stream that ends early would pass for a device with less configuration.
            while let Event::Changed { updates: more, .. } =
                event(replies.next_in_time().await?, &self.endpoint, &mut reader)?
            {
                updates.extend(more);
            }
            Ok(updates)
        };
        self.read(gather).await
    }

    /// Never sent twice. Unless the device refused it, a failure leaves its outcome unknown.
    pub async fn set(&self, edit: &Edit) -> Result<(), Error> {
        let request = convert::set_request(edit)?;
        let set = |channel: Channel| async move {
            let reply: proto::SetResponse = channel.unary(Rpc::Set, request).await?;
            self.endpoint.check(reply.message)
        };
        self.health.watch(self.attempt(set)).await
    }

    pub async fn subscribe(&self, query: &Query, trigger: Trigger) -> Result<Subscription, Error> {
        let request = convert::subscribe_request(query, Some(trigger));
        let open = async { Channel::another(&self.endpoint).await?.call(Rpc::Subscribe, request).await };
        self.health.watch(open).await.map(Subscription)
    }

    /// A read goes a second time if its connection is lost, as when the device closes an idle one just then.
    async fn read<T, F: Future<Output = Result<T, Error>>>(&self, call: impl Fn(Channel) -> F) -> Result<T, Error> {
        let attempts = async {
            match self.attempt(&call).await {
                Err(Error::Unreachable(_)) => self.attempt(&call).await,
                outcome => outcome,
            }
        };
        self.health.watch(attempts).await
    }

    async fn attempt<T, F: Future<Output = Result<T, Error>>>(
        &self,
        call: impl FnOnce(Channel) -> F,
    ) -> Result<T, Error> {
        let mut kept = self.channel.lock().await;
        // Taken out, so that a call which fails or is dropped takes its connection with it.
        let channel = match kept.take().filter(|channel| !channel.is_closed()) {
            Some(channel) => channel,
            None => Channel::another(&self.endpoint).await?,
        };
        let outcome = self.endpoint.target.deadlines.enforce(Deadline::Operation, call(channel.clone())).await;
        if matches!(outcome, Ok(_) | Err(Error::Refused(_))) {
            *kept = Some(channel);
        }
        outcome
    }
}

impl Subscription {
    /// Waits for as long as it takes. A stream that the device ends is an error.
    pub async fn next(&mut self) -> Result<Event, Error> {
        event(self.0.next().await?, self.0.endpoint(), &mut Reader::default())
    }
}

fn event(reply: Option<proto::SubscribeResponse>, endpoint: &Endpoint, reader: &mut Reader) -> Result<Event, Error> {
    let reply = reply.ok_or_else(|| Error::Unreachable("the device ended the subscription".into()))?;
    endpoint.check(reply.error)?;
    if reply.sync_response {
        return Ok(Event::Synchronised);
    }
    let (updates, deletes) = reader.read(reply.update.unwrap_or_default())?;
    Ok(Event::Changed { updates, deletes })
}
