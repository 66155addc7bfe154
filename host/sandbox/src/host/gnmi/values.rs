//! Between the guest's gNMI types and the transport's.

use linecard_transport::gnmi::{Capabilities, Commit, DataType, Edit, Element, Encoding, Model, Path, Query};
use linecard_transport::gnmi::{Scalar, Update, Value};
use serde_json::value::RawValue;

use crate::bindings::gnmi as wit;

pub(super) fn query(query: wit::Query) -> Query {
    let encoding = match query.encoding {
        wit::Encoding::JsonIetf => Encoding::JsonIetf,
        wit::Encoding::Json => Encoding::Json,
        wit::Encoding::Ascii => Encoding::Ascii,
        wit::Encoding::Proto => Encoding::Proto,
    };
    Query { target: query.target, paths: query.paths.into_iter().map(path).collect(), encoding }
}

pub(super) fn data_type(data_type: wit::DataType) -> DataType {
    match data_type {
        wit::DataType::All => DataType::All,
        wit::DataType::Config => DataType::Config,
        wit::DataType::State => DataType::State,
        wit::DataType::Operational => DataType::Operational,
    }
}

pub(super) fn edit(edit: wit::Edit) -> serde_json::Result<Edit> {
    Ok(Edit {
        target: edit.target,
        deletes: edit.deletes.into_iter().map(path).collect(),
        replaces: edit.replaces.into_iter().map(update).collect::<Result<_, _>>()?,
        updates: edit.updates.into_iter().map(update).collect::<Result<_, _>>()?,
        commit: edit.commit.map(|commit| match commit {
            wit::Commit::Begin(wit::TimedCommit { id, seconds }) => Commit::Begin { id, seconds },
            wit::Commit::Confirm(id) => Commit::Confirm { id },
            wit::Commit::Cancel(id) => Commit::Cancel { id },
        }),
    })
}

fn path(path: wit::Path) -> Path {
    let element = |wit::Element { name, keys }| Element { name, keys: keys.into_iter().collect() };
    Path { origin: path.origin, elements: path.elements.into_iter().map(element).collect() }
}

fn update(update: wit::Update) -> serde_json::Result<Update> {
    let value = match update.value {
        wit::Value::JsonIetf(json) => Value::JsonIetf(RawValue::from_string(json)?),
        wit::Value::Json(json) => Value::Json(RawValue::from_string(json)?),
        wit::Value::Ascii(text) => Value::Ascii(text),
        wit::Value::Scalar(value) => Value::Scalar(scalar(value)),
        wit::Value::LeafList(values) => Value::LeafList(values.into_iter().map(scalar).collect()),
    };
    Ok(Update { path: path(update.path), value })
}

fn scalar(scalar: wit::Scalar) -> Scalar {
    match scalar {
        wit::Scalar::Text(text) => Scalar::Text(text),
        wit::Scalar::Signed(number) => Scalar::Signed(number),
        wit::Scalar::Unsigned(number) => Scalar::Unsigned(number),
        wit::Scalar::Boolean(truth) => Scalar::Boolean(truth),
        wit::Scalar::Decimal(text) => Scalar::Decimal(text),
        wit::Scalar::Bytes(bytes) => Scalar::Bytes(bytes),
    }
}

pub(super) fn offer(offer: Capabilities) -> wit::Offer {
    let encoding = |encoding| match encoding {
        Encoding::JsonIetf => wit::Encoding::JsonIetf,
        Encoding::Json => wit::Encoding::Json,
        Encoding::Ascii => wit::Encoding::Ascii,
        Encoding::Proto => wit::Encoding::Proto,
    };
    let model = |Model { name, organization, version }| wit::Model { name, organization, version };
    wit::Offer {
        version: offer.version,
        encodings: offer.encodings.into_iter().map(encoding).collect(),
        models: offer.models.into_iter().map(model).collect(),
    }
}

pub(super) fn for_guest(Update { path, value }: Update) -> wit::Update {
    let element = |Element { name, keys }| wit::Element { name, keys: keys.into_iter().collect() };
    wit::Update {
        path: wit::Path { origin: path.origin, elements: path.elements.into_iter().map(element).collect() },
        value: match value {
            Value::JsonIetf(json) => wit::Value::JsonIetf(Box::<str>::from(json).into()),
            Value::Json(json) => wit::Value::Json(Box::<str>::from(json).into()),
            Value::Ascii(text) => wit::Value::Ascii(text),
            Value::Scalar(value) => wit::Value::Scalar(scalar_for_guest(value)),
            Value::LeafList(values) => wit::Value::LeafList(values.into_iter().map(scalar_for_guest).collect()),
        },
    }
}

fn scalar_for_guest(scalar: Scalar) -> wit::Scalar {
    match scalar {
        Scalar::Text(text) => wit::Scalar::Text(text),
        Scalar::Signed(number) => wit::Scalar::Signed(number),
        Scalar::Unsigned(number) => wit::Scalar::Unsigned(number),
        Scalar::Boolean(truth) => wit::Scalar::Boolean(truth),
        Scalar::Decimal(text) => wit::Scalar::Decimal(text),
        Scalar::Bytes(bytes) => wit::Scalar::Bytes(bytes),
    }
}
