//! Subscribe: once, or to the changes of tables in CONFIG_DB.

use hyper::body::Incoming;
use prost::Message as _;
use serde_json::json;

use super::address::{Address, CONFIG_DB};
use super::database::{changes, entry};
use super::grpc::{self, Code, Sender, Status};
use super::proto::{Notification, SubscribeRequest, SubscribeResponse};
use super::service::Service;
use crate::calls::Call;

const STREAM: i32 = 0;
const ONCE: i32 = 1;
const ON_CHANGE: i32 = 1;

impl Service {
    /// `updates_only` has no effect: every path is sent whole before the first change.
    pub(super) async fn subscribe(&self, call: &Call, body: &mut Incoming, sender: &Sender) -> Result<(), Status> {
        let list = grpc::receive::<SubscribeRequest>(body).await?.subscribe;
        let list = list.ok_or_else(|| Code::InvalidArgument.saying("first message must be SubscriptionList"))?;
        let _turn = call.alone().ok_or_else(|| Code::Unavailable.saying("this connection has a subscription"))?;
        let is_on_change = list.mode == STREAM && list.subscription.iter().all(|it| it.mode == ON_CHANGE);
        if !is_on_change && list.mode != ONCE {
            return Err(Code::Unimplemented.saying("the lab has the modes ONCE and ON_CHANGE"));
        }
        let send = |update: Option<Notification>| {
            sender.send(SubscribeResponse { sync_response: update.is_none(), update }.encode_to_vec())
        };
        let (prefix, mut followed) = (list.prefix.as_ref(), Vec::new());
        let mut running = self.state.lock().follow();
        let mut before = running.borrow_and_update().clone();
        for path in list.subscription.iter().map(|it| it.path.clone().unwrap_or_default()) {
            let address = Address::new(prefix, &path)?;
            let value = self.look_up(&address)?.unwrap_or_else(|| json!({}));
            send(Some(Notification::of(prefix, &path, &value))).await?;
            // A subscription to a whole database hears of no change.
            if let (CONFIG_DB, [table]) = (address.database.as_str(), address.names.as_slice()) {
                followed.push((table.clone(), path));
            }
        }
        send(None).await?;
        if !is_on_change {
            return Ok(());
        }
        loop {
            tokio::select! {
                () = sender.is_abandoned() => return Ok(()),
                _ = running.changed() => {}
            }
            let after = running.borrow_and_update().clone();
            for (table, key) in changes(&before, &after) {
                for (_, path) in followed.iter().filter(|(followed, _)| followed == table) {
                    let now = entry(&after, table, key);
                    let mut update = Notification::of(prefix, path, &json!({key: now.cloned().unwrap_or_default()}));
                    update.delete.extend(now.is_none().then(|| path.clone()));
                    send(Some(update)).await?;
                }
            }
            before = after;
        }
    }
}
