//! The host's values, as the provider takes them.

use linecard_intent::{Change, Goal, Impact, Key, Path, Step};
use serde_json::Value;

use crate::Device;
use crate::bindings::types as wit;

pub(crate) fn document(value: &Value) -> String {
    // Faster than `Display`, and a `Value` always serialises.
    serde_json::to_string(value).unwrap_or_default()
}

pub(crate) fn device(device: &Device) -> wit::Device {
    let facts = wit::Facts {
        release: device.facts.release.clone(),
        model: device.facts.model.clone(),
        serial: device.facts.serial.clone(),
        details: device.facts.details.0.to_string(),
    };
    wit::Device { address: device.address.clone(), username: device.username.clone(), facts }
}

pub(crate) fn goal(goal: &Goal) -> wit::Goal {
    let removals = goal.removals.iter().map(path).collect();
    wit::Goal { family: goal.family.clone(), desired: document(&goal.desired), removals }
}

pub(crate) fn change(change: &Change) -> wit::Change {
    wit::Change {
        path: path(&change.path),
        before: change.before.as_ref().map(document),
        after: change.after.as_ref().map(document),
        impact: match change.impact {
            Impact::Routine => wit::Impact::Routine,
            Impact::Disruptive => wit::Impact::Disruptive,
            Impact::Lockout => wit::Impact::Lockout,
        },
        note: change.note.clone(),
    }
}

fn path(path: &Path) -> wit::Path {
    let step = |step: &Step| wit::Step { name: step.name.to_string(), keys: step.keys.iter().map(key).collect() };
    path.0.iter().map(step).collect()
}

fn key((name, key): &(impl ToString, Key)) -> wit::Key {
    let value = match key {
        Key::Number(number) => wit::KeyValue::Number(*number),
        Key::Text(text) => wit::KeyValue::Text(text.to_string()),
        // Callers unseal keys first. One that they could not unseal names no entry.
        Key::Sealed(fingerprint) => wit::KeyValue::Text(fingerprint.to_string()),
    };
    wit::Key { name: name.to_string(), value }
}
