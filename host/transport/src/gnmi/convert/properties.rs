use linecard_test_support::inputs::{any_text, around_bytes, json_text, like, seeded};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use prost::Message as _;
use serde_json::json;
use serde_json::value::RawValue;

use super::{MAX_PRECISION, Reader, decimal, path, update};
use crate::gnmi::{Element, Path, Scalar, Update, Value, proto};

fn paths() -> impl Strategy<Value = Path> {
    let name = like(r"[a-z/\[\]=é]{1,4}");
    let element = (name.clone(), btree_map(name, any_text(), 0..2)).prop_map(|(name, keys)| Element { name, keys });
    (like("[ab]?"), vec(element, 0..3)).prop_map(|(origin, elements)| Path { origin, elements })
}

fn scalars() -> impl Strategy<Value = Scalar> {
    prop_oneof![
        any_text().prop_map(Scalar::Text),
        any::<i64>().prop_map(Scalar::Signed),
        any::<u64>().prop_map(Scalar::Unsigned),
        any::<bool>().prop_map(Scalar::Boolean),
        like(r"-?[1-9][0-9]{0,5}\.[0-9]{0,4}[1-9]").prop_map(Scalar::Decimal),
        vec(any::<u8>(), 0..4).prop_map(Scalar::Bytes),
    ]
}

fn updates() -> impl Strategy<Value = Update> {
    let value = prop_oneof![
        json_text().prop_map(|text| Value::JsonIetf(RawValue::from_string(text).unwrap())),
        any_text().prop_map(Value::Ascii),
        scalars().prop_map(Value::Scalar),
        vec(scalars(), 0..3).prop_map(Value::LeafList),
    ];
    (paths(), value).prop_map(|(path, value)| Update { path, value })
}

fn notification(prefix: &Path, changed: &Update) -> Vec<u8> {
    let (update, delete) = (vec![update(changed).unwrap()], vec![path(&changed.path)]);
    proto::Notification { prefix: Some(path(prefix)), update, delete }.encode_to_vec()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_update_is_read_back_below_its_prefix(prefix in paths(), changed in updates()) {
        let decoded = proto::Notification::decode(notification(&prefix, &changed).as_slice()).unwrap();
        let (updates, deletes) = Reader::default().read(decoded).unwrap();
        let Update { path: Path { origin, elements }, value } = changed;
        let origin = if origin.is_empty() { prefix.origin } else { origin };
        let path = Path { origin, elements: [prefix.elements, elements].concat() };
        assert_eq!(deletes, std::slice::from_ref(&path));
        assert_eq!(json!(updates), json!([Update { path, value }]));
    }

    #[test]
    fn any_notification_is_read_in_full_or_refused(
        bytes in around_bytes((paths(), updates()).prop_map(|(prefix, changed)| notification(&prefix, &changed))),
    ) {
        if let Ok(decoded) = proto::Notification::decode(bytes.as_slice()) {
            let counts = (decoded.update.len(), decoded.delete.len());
            if let Ok((updates, deletes)) = Reader::default().read(decoded) {
                assert_eq!((updates.len(), deletes.len()), counts);
            }
        }
    }

    #[test]
    fn a_decimal_keeps_its_digits_and_its_point(digits: i64, shift in 0..64, precision in 0..=MAX_PRECISION) {
        let digits = digits >> shift;
        let text = decimal(&proto::Decimal64 { digits, precision });
        assert_eq!(text.replace('.', "").parse(), Ok(digits));
        assert_eq!(text.split_once('.').map_or(0, |(_, fraction)| fraction.len()), precision as usize);
    }
}
