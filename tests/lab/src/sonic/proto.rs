//! The messages of `gnmi.proto`, as far as SONiC's server reads or sends them.

use std::collections::BTreeMap;

use prost::Message;

pub(super) const JSON: i32 = 0;
pub(super) const PROTO: i32 = 2;
pub(super) const JSON_IETF: i32 = 4;

#[derive(Clone, PartialEq, Message)]
pub(super) struct Path {
    #[prost(string, tag = "2")]
    pub origin: String,
    #[prost(message, repeated, tag = "3")]
    pub elem: Vec<PathElem>,
    #[prost(string, tag = "4")]
    pub target: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct PathElem {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(btree_map = "string, string", tag = "2")]
    pub key: BTreeMap<String, String>,
}

/// The server takes no other member of this `oneof`.
#[derive(Clone, PartialEq, Message)]
pub(super) struct TypedValue {
    #[prost(bytes = "vec", optional, tag = "11")]
    pub json_ietf_val: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Update {
    #[prost(message, optional, tag = "1")]
    pub path: Option<Path>,
    #[prost(message, optional, tag = "3")]
    pub val: Option<TypedValue>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Notification {
    #[prost(int64, tag = "1")]
    pub timestamp: i64,
    #[prost(message, optional, tag = "2")]
    pub prefix: Option<Path>,
    #[prost(message, repeated, tag = "4")]
    pub update: Vec<Update>,
    #[prost(message, repeated, tag = "5")]
    pub delete: Vec<Path>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct ModelData {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub organization: String,
    #[prost(string, tag = "3")]
    pub version: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct CapabilityResponse {
    #[prost(message, repeated, tag = "1")]
    pub supported_models: Vec<ModelData>,
    #[prost(int32, repeated, tag = "2")]
    pub supported_encodings: Vec<i32>,
    #[prost(string, tag = "3")]
    pub version: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct GetRequest {
    #[prost(message, optional, tag = "1")]
    pub prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub path: Vec<Path>,
    #[prost(int32, tag = "3")]
    pub data_type: i32,
    #[prost(int32, tag = "5")]
    pub encoding: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct GetResponse {
    #[prost(message, repeated, tag = "1")]
    pub notification: Vec<Notification>,
}

/// Extensions and `union_replace` are dropped unread, as the server does.
#[derive(Clone, PartialEq, Message)]
pub(super) struct SetRequest {
    #[prost(message, optional, tag = "1")]
    pub prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub delete: Vec<Path>,
    #[prost(message, repeated, tag = "3")]
    pub replace: Vec<Update>,
    #[prost(message, repeated, tag = "4")]
    pub update: Vec<Update>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct UpdateResult {
    #[prost(message, optional, tag = "2")]
    pub path: Option<Path>,
    #[prost(int32, tag = "4")]
    pub op: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SetResponse {
    #[prost(message, optional, tag = "1")]
    pub prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub response: Vec<UpdateResult>,
    #[prost(int64, tag = "4")]
    pub timestamp: i64,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Subscription {
    #[prost(message, optional, tag = "1")]
    pub path: Option<Path>,
    #[prost(int32, tag = "2")]
    pub mode: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscriptionList {
    #[prost(message, optional, tag = "1")]
    pub prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub subscription: Vec<Subscription>,
    #[prost(int32, tag = "5")]
    pub mode: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscribeRequest {
    #[prost(message, optional, tag = "1")]
    pub subscribe: Option<SubscriptionList>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscribeResponse {
    #[prost(message, optional, tag = "1")]
    pub update: Option<Notification>,
    #[prost(bool, tag = "3")]
    pub sync_response: bool,
}

pub(super) fn now() -> i64 {
    jiff::Timestamp::now().as_nanosecond().try_into().unwrap_or(i64::MAX)
}

impl Notification {
    pub(super) fn of(prefix: Option<&Path>, path: &Path, value: &serde_json::Value) -> Self {
        let val = Some(TypedValue { json_ietf_val: Some(value.to_string().into()) });
        let update = vec![Update { path: Some(path.clone()), val }];
        Self { timestamp: now(), prefix: prefix.cloned(), update, delete: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode<M: Message + Default>(bytes: &str) -> M {
        M::decode(hex::decode(bytes).unwrap().as_slice()).unwrap()
    }

    /// The bytes come from Google's protobuf library and the official definitions.
    #[test]
    fn reference_messages_are_understood() {
        let get: GetRequest = decode("121212016f1a0d0a016112080a016b1203312f3118012804");
        assert_eq!((get.data_type, get.encoding), (1, JSON_IETF));
        assert_eq!((&*get.path[0].origin, &*get.path[0].elem[0].key["k"]), ("o", "1/1"));

        let set: SetRequest = decode("12051a030a01611a0c0a051a030a01621a035a0131220c0a051203636c691a03620178");
        assert_eq!(set.delete[0].elem[0].name, "a");
        assert_eq!(set.replace[0].val, Some(TypedValue { json_ietf_val: Some(b"1".into()) }));
        assert_eq!(set.update[0].val, Some(TypedValue { json_ietf_val: None }));

        let list = decode::<SubscribeRequest>("0a15120f0a051a030a01611002188094ebdc0328014004").subscribe.unwrap();
        assert_eq!((list.mode, list.subscription[0].mode), (1, 2));
        assert_eq!(SubscribeResponse { update: None, sync_response: true }.encode_to_vec(), [0x18, 0x01]);
    }
}
