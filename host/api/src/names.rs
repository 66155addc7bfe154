//! Well-known labels and annotations, and the names of objects that Linecard makes.

use sha2::{Digest, Sha256};

/// Must be `"true"` on a Secret for the operator to read it.
pub const READABLE_LABEL: &str = "linecard.dev/readable";
/// Names the Device that a ledger or apply log is about.
pub const DEVICE_LABEL: &str = "linecard.dev/device";
/// Names the Switch that a Fabric's config is for.
pub const SWITCH_LABEL: &str = "fabric.linecard.dev/switch";
/// On a revision or apply log: its `spec.number`, for those who watch only metadata.
pub const NUMBER_ANNOTATION: &str = "linecard.dev/number";
/// A new value on a config or Device asks for a run now, and another try at what was given up on.
pub const SYNC_ANNOTATION: &str = "linecard.dev/sync";
/// On a RolloutPolicy: set to its `status.awaiting`, lets the rollout go on.
pub const APPROVE_ANNOTATION: &str = "linecard.dev/approve";
/// On a RolloutPolicy: set to its `status.id`, ends that rollout and pins the devices that it has not changed.
pub const ABORT_ANNOTATION: &str = "linecard.dev/abort";
/// Like [`ABORT_ANNOTATION`], and also restores the devices that were changed.
pub const RESTORE_ANNOTATION: &str = "linecard.dev/restore";
/// On a RolloutPolicy: set to its `status.id`, lifts every pin once that rollout has stopped.
pub const RETRY_ANNOTATION: &str = "linecard.dev/retry";
/// Holds a config with `deletionPolicy: Delete` until its configuration is off the device.
pub const FINALIZER: &str = "linecard.dev/remove-config";

const MAX_NAME: usize = 253;
const MAX_LABEL_VALUE: usize = 63;
const HASH_BYTES: usize = 5;

/// An object's name as a label value.
pub fn label_value(name: &str) -> String {
    shortened(name, MAX_LABEL_VALUE)
}

pub fn bundle_child(bundle: &str, device: &str) -> String {
    shortened(&format!("{bundle}-{device}"), MAX_NAME)
}

pub fn fabric_config(switch: &str) -> String {
    suffixed(switch, "fabric")
}

pub fn prerequisites(device: &str) -> String {
    suffixed(device, "prereqs")
}

/// Of the Secret, ConfigMap, Lease and account of a device's agent.
pub fn agent(device: &str) -> String {
    suffixed(device, "agent")
}

pub fn revision(config: &str, number: u32) -> String {
    suffixed(config, &format!("v{number}"))
}

/// `<stem>-<suffix>`, shortening the stem if it must.
pub fn suffixed(stem: &str, suffix: &str) -> String {
    format!("{}-{suffix}", shortened(stem, MAX_NAME.saturating_sub(suffix.len() + 1)))
}

fn shortened(name: &str, limit: usize) -> String {
    if name.len() <= limit {
        return name.to_owned();
    }
    let hash = hex::encode(Sha256::digest(name).iter().take(HASH_BYTES).copied().collect::<Vec<_>>());
    let head: String = name.chars().take(limit.saturating_sub(hash.len() + 1)).collect();
    format!("{}-{hash}", head.trim_end_matches(['.', '-']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_are_plain() {
        assert_eq!(bundle_child("access", "floor1"), "access-floor1");
        assert_eq!(revision("access", 3), "access-v3");
        assert_eq!(label_value("access"), "access");
    }

    #[test]
    fn long_names_fit_and_stay_distinct() {
        let long = "a".repeat(250);
        assert_eq!(bundle_child(&long, "floor1").len(), MAX_NAME);
        assert_ne!(bundle_child(&long, "floor1"), bundle_child(&long, "floor2"));
        assert!(revision(&long, 12).ends_with("-v12") && revision(&long, 12).len() == MAX_NAME);
        assert_eq!(label_value(&long).len(), MAX_LABEL_VALUE);
    }

    #[test]
    fn a_cut_never_leaves_a_dot_before_the_hash() {
        assert!(!label_value(&"a.".repeat(60)).contains(".-"));
    }
}
