//! Pure: telling an edit that only adds or changes values from one that may take some away.
//!
//! What leaves one object may be on its way to another in the same `kubectl apply`, and must not leave the device
//! between the two.

use linecard_api::{ConfigSpec, Source};
use serde_json::Value;

pub(super) fn only_grows(old: &ConfigSpec, new: &ConfigSpec) -> bool {
    let inline = |spec: &ConfigSpec| Some(Value::Object(spec.source.inline.as_ref()?.unpack().ok()?.0));
    let only_inline = Source { inline: old.source.inline.clone(), ..Source::default() };
    // Any other source may be edited next.
    *old == ConfigSpec { source: only_inline, ..new.clone() }
        && (&new.source.config_map_ref, &new.source.template_ref) == (&None, &None)
        && inline(old).zip(inline(new)).is_some_and(|(old, new)| is_within(&old, &new))
}

/// List keys are not known here, so entries go by position. An entry put in another's place passes for changed values.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| is_within(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        (Value::Object(_) | Value::Array(_), _) | (_, Value::Null) => old == new,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn spec(inline: Value) -> ConfigSpec {
        serde_json::from_value(json!({"deviceRef": {"name": "d"}, "source": {"inline": inline}})).unwrap()
    }

    #[test]
    fn a_new_value_or_entry_is_growth_and_a_loss_or_another_setting_is_not() {
        let old = spec(json!({"lamps": [{"id": 1, "name": "a"}]}));
        let grows = |inline| only_grows(&old, &spec(inline));
        assert!(grows(json!({"lamps": [{"id": 1, "name": "b"}, {"id": 2}], "fans": []})));
        assert!(!grows(json!({"lamps": [{"id": 1}]})));
        assert!(!grows(json!({"lamps": [{"id": 1, "name": null}]})));
        assert!(!grows(json!({"lamps": []})));
        assert!(!only_grows(&old, &ConfigSpec { dry_run: true, ..old.clone() }));
    }
}
