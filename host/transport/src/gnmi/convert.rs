//! Between the callers' types and the messages.

use prost::Message as _;
use serde_json::value::RawValue;

use super::proto::{self, Action, Typed};
use super::{Capabilities, Commit, DataType, Edit, Element, Encoding, MAX_REPLY_BYTES, Model, Path, Query};
use super::{Scalar, Trigger, Update, Value};
use crate::Error;

const LIST_STREAM: i32 = 0;
const LIST_ONCE: i32 = 1;
const TARGET_DEFINED: i32 = 0;
const ON_CHANGE: i32 = 1;
const SAMPLE: i32 = 2;
/// YANG's limit for `fraction-digits`.
const MAX_PRECISION: u32 = 18;

pub(super) fn get_request(query: &Query, data_type: DataType) -> proto::GetRequest {
    proto::GetRequest {
        prefix: prefix(query.target.as_deref()),
        path: query.paths.iter().map(path).collect(),
        data_type: match data_type {
            DataType::All => 0,
            DataType::Config => 1,
            DataType::State => 2,
            DataType::Operational => 3,
        },
        encoding: encoding(query.encoding),
    }
}

pub(super) fn set_request(edit: &Edit) -> Result<proto::SetRequest, Error> {
    Ok(proto::SetRequest {
        prefix: prefix(edit.target.as_deref()),
        delete: edit.deletes.iter().map(path).collect(),
        replace: edit.replaces.iter().map(update).collect::<Result<_, _>>()?,
        update: edit.updates.iter().map(update).collect::<Result<_, _>>()?,
        extension: edit.commit.iter().map(extension).collect(),
    })
}

/// With no trigger, the mode is ONCE.
pub(super) fn subscribe_request(query: &Query, trigger: Option<Trigger>) -> proto::SubscribeRequest {
    let (mode, sample_interval) = match trigger {
        None => (TARGET_DEFINED, 0),
        Some(Trigger::OnChange { .. }) => (ON_CHANGE, 0),
        Some(Trigger::Every(interval)) => (SAMPLE, u64::try_from(interval.as_nanos()).unwrap_or(u64::MAX)),
    };
    let subscription = |each| proto::Subscription { path: Some(path(each)), mode, sample_interval };
    let list = proto::SubscriptionList {
        prefix: prefix(query.target.as_deref()),
        subscription: query.paths.iter().map(subscription).collect(),
        mode: if trigger.is_some() { LIST_STREAM } else { LIST_ONCE },
        encoding: encoding(query.encoding),
        updates_only: trigger == Some(Trigger::OnChange { updates_only: true }),
    };
    proto::SubscribeRequest { subscribe: Some(list) }
}

fn encoding(encoding: Encoding) -> i32 {
    match encoding {
        Encoding::Json => 0,
        Encoding::Proto => 2,
        Encoding::Ascii => 3,
        Encoding::JsonIetf => 4,
    }
}

fn prefix(target: Option<&str>) -> Option<proto::Path> {
    target.map(|target| proto::Path { target: target.into(), ..proto::Path::default() })
}

fn path(path: &Path) -> proto::Path {
    let element = |element: &Element| proto::PathElem { name: element.name.clone(), key: element.keys.clone() };
    proto::Path {
        origin: path.origin.clone(),
        elem: path.elements.iter().map(element).collect(),
        target: String::new(),
    }
}

fn update(update: &Update) -> Result<proto::Update, Error> {
    let typed = |value| proto::TypedValue { value: Some(value) };
    let value = match &update.value {
        Value::JsonIetf(json) => Typed::JsonIetf(json.get().into()),
        Value::Json(json) => Typed::Json(json.get().into()),
        Value::Ascii(text) => Typed::Ascii(text.clone()),
        Value::Scalar(value) => scalar(value)?,
        Value::LeafList(values) => {
            let element = values.iter().map(|value| scalar(value).map(typed)).collect::<Result<_, _>>()?;
            Typed::LeafList(proto::ScalarArray { element })
        }
    };
    Ok(proto::Update { path: Some(path(&update.path)), val: Some(typed(value)) })
}

fn scalar(value: &Scalar) -> Result<Typed, Error> {
    Ok(match value {
        Scalar::Text(text) => Typed::String(text.clone()),
        Scalar::Signed(number) => Typed::Int(*number),
        Scalar::Unsigned(number) => Typed::Uint(*number),
        Scalar::Boolean(truth) => Typed::Bool(*truth),
        Scalar::Decimal(text) => {
            Typed::Double(text.parse().map_err(|_| Error::InvalidRequest(format!("{text:?} is not a decimal number")))?)
        }
        Scalar::Bytes(bytes) => Typed::Bytes(bytes.clone()),
    })
}

fn extension(commit: &Commit) -> proto::Extension {
    let (id, action) = match commit {
        Commit::Begin { id, seconds } => {
            let rollback_duration = Some(proto::Duration { seconds: (*seconds).into() });
            (id, Action::Commit(proto::CommitRequest { rollback_duration }))
        }
        Commit::Confirm { id } => (id, Action::Confirm(proto::Empty {})),
        Commit::Cancel { id } => (id, Action::Cancel(proto::Empty {})),
    };
    proto::Extension { commit: Some(proto::Commit { id: id.clone(), action: Some(action) }) }
}

pub(super) fn capabilities(reply: proto::CapabilityResponse) -> Capabilities {
    let known = [Encoding::JsonIetf, Encoding::Json, Encoding::Ascii, Encoding::Proto];
    let model = |proto::ModelData { name, organization, version }| Model { name, organization, version };
    Capabilities {
        version: reply.gnmi_version,
        encodings: known.into_iter().filter(|&each| reply.supported_encodings.contains(&encoding(each))).collect(),
        models: reply.supported_models.into_iter().map(model).collect(),
    }
}

/// Reads notifications until they pass the limit. A prefix counts once for each path that it is joined to.
#[derive(Default)]
pub(super) struct Reader {
    bytes: usize,
}

impl Reader {
    /// The updates and the deletes.
    pub(super) fn read(&mut self, notification: proto::Notification) -> Result<(Vec<Update>, Vec<Path>), Error> {
        let paths = notification.update.len() + notification.delete.len();
        let each = size_of::<Update>() + notification.prefix.as_ref().map_or(0, proto::Path::encoded_len);
        self.bytes = self.bytes.saturating_add(notification.encoded_len()).saturating_add(each.saturating_mul(paths));
        if self.bytes > MAX_REPLY_BYTES {
            return Err(Error::TooLarge { limit: MAX_REPLY_BYTES });
        }
        let prefix = notification.prefix.unwrap_or_default();
        let updates = notification.update.into_iter().map(|update| {
            Ok(Update { path: join(&prefix, update.path.unwrap_or_default()), value: read_value(update.val)? })
        });
        let deletes = notification.delete.into_iter().map(|path| join(&prefix, path));
        Ok((updates.collect::<Result<_, Error>>()?, deletes.collect()))
    }
}

fn join(prefix: &proto::Path, path: proto::Path) -> Path {
    let elements = prefix.elem.iter().cloned().chain(path.elem);
    Path {
        origin: if path.origin.is_empty() { prefix.origin.clone() } else { path.origin },
        elements: elements.map(|proto::PathElem { name, key }| Element { name, keys: key }).collect(),
    }
}

fn read_value(value: Option<proto::TypedValue>) -> Result<Value, Error> {
    Ok(match value.and_then(|value| value.value) {
        Some(Typed::JsonIetf(bytes)) => read_json(&bytes, Value::JsonIetf),
        Some(Typed::Json(bytes)) => read_json(&bytes, Value::Json),
        Some(Typed::Ascii(text)) => Value::Ascii(text),
        Some(Typed::LeafList(list)) => {
            Value::LeafList(list.element.into_iter().map(|item| read_scalar(item.value)).collect::<Result<_, _>>()?)
        }
        other => Value::Scalar(read_scalar(other)?),
    })
}

fn read_json(bytes: &[u8], json: fn(Box<RawValue>) -> Value) -> Value {
    serde_json::from_slice(bytes)
        .map_or_else(|_| Value::Scalar(Scalar::Text(String::from_utf8_lossy(bytes).into())), json)
}

fn read_scalar(value: Option<Typed>) -> Result<Scalar, Error> {
    Ok(match value {
        Some(Typed::String(text)) => Scalar::Text(text),
        Some(Typed::Int(number)) => Scalar::Signed(number),
        Some(Typed::Uint(number)) => Scalar::Unsigned(number),
        Some(Typed::Bool(truth)) => Scalar::Boolean(truth),
        Some(Typed::Bytes(bytes) | Typed::ProtoBytes(bytes)) => Scalar::Bytes(bytes),
        Some(Typed::Float(number)) => Scalar::Decimal(number.to_string()),
        Some(Typed::Double(number)) => Scalar::Decimal(number.to_string()),
        Some(Typed::Decimal(number)) if number.precision <= MAX_PRECISION => Scalar::Decimal(decimal(&number)),
        _ => return Err(Error::Protocol("an update has no value of a kind that a leaf can hold".into())),
    })
}

fn decimal(number: &proto::Decimal64) -> String {
    let (sign, digits) = (if number.digits < 0 { "-" } else { "" }, number.digits.unsigned_abs());
    match (10_u64.pow(number.precision), number.precision as usize) {
        (_, 0) => format!("{sign}{digits}"),
        (scale, width) => format!("{sign}{}.{:0width$}", digits / scale, digits % scale),
    }
}

/// The expected bytes were encoded by Google's protobuf library from the official `.proto` files.
#[cfg(test)]
mod tests {
    use std::time::Duration;

    use prost::Message;

    use super::*;

    fn at(origin: &str, name: &str, keys: &[(&str, &str)]) -> Path {
        let keys = keys.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Path { origin: origin.into(), elements: vec![Element { name: name.into(), keys }] }
    }

    fn query(path: Path) -> Query {
        Query { target: None, paths: vec![path], encoding: Encoding::JsonIetf }
    }

    fn bytes(message: &impl Message) -> String {
        hex::encode(message.encode_to_vec())
    }

    #[test]
    fn get_matches_the_reference_encoding() {
        let request = get_request(&query(at("o", "a", &[("k", "1/1")])), DataType::Config);
        assert_eq!(bytes(&request), "121212016f1a0d0a016112080a016b1203312f3118012804");
    }

    #[test]
    fn set_matches_the_reference_encoding() {
        let one = Value::JsonIetf(RawValue::from_string("1".into()).unwrap());
        let edit = Edit {
            deletes: vec![at("", "a", &[])],
            replaces: vec![Update { path: at("", "b", &[]), value: one }],
            updates: vec![Update {
                path: Path { origin: "cli".into(), ..Path::default() },
                value: Value::Ascii("x".into()),
            }],
            ..Edit::default()
        };
        assert_eq!(
            bytes(&set_request(&edit).unwrap()),
            "12051a030a01611a0c0a051a030a01621a035a0131220c0a051203636c691a03620178"
        );
        let only = |commit| bytes(&set_request(&Edit { commit: Some(commit), ..Edit::default() }).unwrap());
        assert_eq!(only(Commit::Begin { id: "c".into(), seconds: 60 }), "2a0b22090a016312040a02083c");
        assert_eq!(only(Commit::Confirm { id: "c".into() }), "2a0722050a01631a00");
    }

    #[test]
    fn subscribe_matches_the_reference_encoding() {
        let mut request = subscribe_request(&query(at("", "a", &[])), Some(Trigger::Every(Duration::from_secs(1))));
        request.subscribe.as_mut().unwrap().mode = LIST_ONCE;
        assert_eq!(bytes(&request), "0a15120f0a051a030a01611002188094ebdc0328014004");
        assert!(proto::SubscribeResponse::decode([0x18, 0x01].as_slice()).unwrap().sync_response);
    }

    #[test]
    fn decimals_keep_every_digit() {
        for (digits, precision, text) in [(-5, 2, "-0.05"), (120, 0, "120"), (i64::MIN, 18, "-9.223372036854775808")] {
            assert_eq!(decimal(&proto::Decimal64 { digits, precision }), text);
        }
        assert!(read_scalar(Some(Typed::Decimal(proto::Decimal64 { digits: 1, precision: 99 }))).is_err());
    }

    #[test]
    fn a_long_prefix_cannot_multiply_past_the_limit() {
        let prefix = Some(path(&at("", &"a".repeat(1 << 20), &[])));
        let notification =
            proto::Notification { prefix, update: Vec::new(), delete: vec![proto::Path::default(); 100] };
        assert!(matches!(Reader::default().read(notification), Err(Error::TooLarge { .. })));
    }
}

#[cfg(test)]
mod properties;
