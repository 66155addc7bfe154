//! The messages of `gnmi.proto` and `gnmi_ext.proto`, less the fields that we neither send nor read.
//!
//! They are private on purpose. A server built on them would share their mistakes.

use std::collections::BTreeMap;

use prost::{Message, Oneof};

#[derive(Clone, PartialEq, Message)]
pub(super) struct Empty {}

#[derive(Clone, PartialEq, Message)]
pub(super) struct CapabilityResponse {
    #[prost(message, repeated, tag = "1")]
    pub(super) supported_models: Vec<ModelData>,
    #[prost(int32, repeated, tag = "2")]
    pub(super) supported_encodings: Vec<i32>,
    #[prost(string, tag = "3")]
    pub(super) gnmi_version: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct ModelData {
    #[prost(string, tag = "1")]
    pub(super) name: String,
    #[prost(string, tag = "2")]
    pub(super) organization: String,
    #[prost(string, tag = "3")]
    pub(super) version: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct GetRequest {
    #[prost(message, optional, tag = "1")]
    pub(super) prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub(super) path: Vec<Path>,
    #[prost(int32, tag = "3")]
    pub(super) data_type: i32,
    #[prost(int32, tag = "5")]
    pub(super) encoding: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct GetResponse {
    #[prost(message, repeated, tag = "1")]
    pub(super) notification: Vec<Notification>,
    #[prost(message, optional, tag = "2")]
    pub(super) error: Option<InBandError>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SetRequest {
    #[prost(message, optional, tag = "1")]
    pub(super) prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub(super) delete: Vec<Path>,
    #[prost(message, repeated, tag = "3")]
    pub(super) replace: Vec<Update>,
    #[prost(message, repeated, tag = "4")]
    pub(super) update: Vec<Update>,
    #[prost(message, repeated, tag = "5")]
    pub(super) extension: Vec<Extension>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SetResponse {
    #[prost(message, optional, tag = "3")]
    pub(super) message: Option<InBandError>,
}

/// How servers reported failure before gRPC statuses took over.
#[derive(Clone, PartialEq, Message)]
pub(super) struct InBandError {
    #[prost(int32, tag = "1")]
    pub(super) code: i32,
    #[prost(string, tag = "2")]
    pub(super) message: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Extension {
    #[prost(message, optional, tag = "4")]
    pub(super) commit: Option<Commit>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Commit {
    #[prost(string, tag = "1")]
    pub(super) id: String,
    #[prost(oneof = "Action", tags = "2, 3, 4")]
    pub(super) action: Option<Action>,
}

#[derive(Clone, PartialEq, Oneof)]
pub(super) enum Action {
    #[prost(message, tag = "2")]
    Commit(CommitRequest),
    #[prost(message, tag = "3")]
    Confirm(Empty),
    #[prost(message, tag = "4")]
    Cancel(Empty),
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct CommitRequest {
    #[prost(message, optional, tag = "1")]
    pub(super) rollback_duration: Option<Duration>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Duration {
    #[prost(int64, tag = "1")]
    pub(super) seconds: i64,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscribeRequest {
    #[prost(message, optional, tag = "1")]
    pub(super) subscribe: Option<SubscriptionList>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscriptionList {
    #[prost(message, optional, tag = "1")]
    pub(super) prefix: Option<Path>,
    #[prost(message, repeated, tag = "2")]
    pub(super) subscription: Vec<Subscription>,
    #[prost(int32, tag = "5")]
    pub(super) mode: i32,
    #[prost(int32, tag = "8")]
    pub(super) encoding: i32,
    #[prost(bool, tag = "9")]
    pub(super) updates_only: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Subscription {
    #[prost(message, optional, tag = "1")]
    pub(super) path: Option<Path>,
    #[prost(int32, tag = "2")]
    pub(super) mode: i32,
    #[prost(uint64, tag = "3")]
    pub(super) sample_interval: u64,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct SubscribeResponse {
    #[prost(message, optional, tag = "1")]
    pub(super) update: Option<Notification>,
    #[prost(bool, tag = "3")]
    pub(super) sync_response: bool,
    #[prost(message, optional, tag = "4")]
    pub(super) error: Option<InBandError>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Notification {
    #[prost(message, optional, tag = "2")]
    pub(super) prefix: Option<Path>,
    #[prost(message, repeated, tag = "4")]
    pub(super) update: Vec<Update>,
    #[prost(message, repeated, tag = "5")]
    pub(super) delete: Vec<Path>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Update {
    #[prost(message, optional, tag = "1")]
    pub(super) path: Option<Path>,
    #[prost(message, optional, tag = "3")]
    pub(super) val: Option<TypedValue>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Path {
    #[prost(string, tag = "2")]
    pub(super) origin: String,
    #[prost(message, repeated, tag = "3")]
    pub(super) elem: Vec<PathElem>,
    #[prost(string, tag = "4")]
    pub(super) target: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct PathElem {
    #[prost(string, tag = "1")]
    pub(super) name: String,
    #[prost(btree_map = "string, string", tag = "2")]
    pub(super) key: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct TypedValue {
    #[prost(oneof = "Typed", tags = "1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14")]
    pub(super) value: Option<Typed>,
}

#[derive(Clone, PartialEq, Oneof)]
pub(super) enum Typed {
    #[prost(string, tag = "1")]
    String(String),
    #[prost(int64, tag = "2")]
    Int(i64),
    #[prost(uint64, tag = "3")]
    Uint(u64),
    #[prost(bool, tag = "4")]
    Bool(bool),
    #[prost(bytes, tag = "5")]
    Bytes(Vec<u8>),
    #[prost(float, tag = "6")]
    Float(f32),
    #[prost(message, tag = "7")]
    Decimal(Decimal64),
    #[prost(message, tag = "8")]
    LeafList(ScalarArray),
    #[prost(bytes, tag = "10")]
    Json(Vec<u8>),
    #[prost(bytes, tag = "11")]
    JsonIetf(Vec<u8>),
    #[prost(string, tag = "12")]
    Ascii(String),
    #[prost(bytes, tag = "13")]
    ProtoBytes(Vec<u8>),
    #[prost(double, tag = "14")]
    Double(f64),
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Decimal64 {
    #[prost(int64, tag = "1")]
    pub(super) digits: i64,
    #[prost(uint32, tag = "2")]
    pub(super) precision: u32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct ScalarArray {
    #[prost(message, repeated, tag = "1")]
    pub(super) element: Vec<TypedValue>,
}
