use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;

use linecard_intent::Scrubber;
use linecard_sandbox::{
    CallError, Device, Exports, LoadError, MAX_COMPONENT_BYTES, ProviderError, Role, Sandbox, StopReason, Terms, digest,
};
use linecard_test_support::{misfit, patched};

use crate::harness::{component, sandbox};

const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

async fn refusal(bytes: impl Into<Vec<u8>>) -> LoadError {
    sandbox().load(bytes.into()).await.unwrap_err()
}

#[tokio::test]
async fn a_component_is_described_once_and_shared_by_digest() {
    let (first, second) = (component().await, sandbox().load(misfit().to_vec()).await.unwrap());
    assert!(std::ptr::eq(first.description(), second.description()));
    assert_eq!(first.digest(), digest(misfit()));
    assert_eq!((first.description().name.as_str(), first.description().role), ("misfit", Role::FamilyWriter));
    assert_eq!(first.description().families[0].schema["properties"]["act"]["type"], "string");
    assert_eq!(
        first.exports(),
        Exports {
            probe: true,
            transaction: true,
            save: true,
            watch: true,
            lower: true,
            state: true,
            query: true,
            bootstrap: true
        }
    );
}

#[tokio::test]
async fn an_optional_export_may_be_absent_and_an_unknown_one_is_ignored() {
    let component = sandbox().load(patched(misfit(), "provider/save@", "provider/wave@")).await.unwrap();
    assert_eq!(
        component.exports(),
        Exports {
            probe: true,
            transaction: true,
            save: false,
            watch: true,
            lower: true,
            state: true,
            query: true,
            bootstrap: true
        }
    );
    let mut instance = component.instantiate(&Terms::default(), Scrubber::default(), None).await.unwrap();
    let unsupported = ProviderError::Unsupported("the provider does not export save".into());
    assert_eq!(instance.save(&Device::default()).await, Err(CallError::Provider(unsupported)));
}

#[tokio::test]
async fn bytes_that_are_no_component_are_refused_by_kind() {
    for not_wasm in [&b""[..], b"(component)", b"\x7fELF\x02\x01\x01\0"] {
        assert_eq!(refusal(not_wasm).await, LoadError::NotWasm);
    }
    assert_eq!(refusal(b"\0asm\x01\0\0\0").await, LoadError::CoreModule);
    for length in [6, misfit().len() / 2, misfit().len() - 1] {
        assert_eq!(refusal(&misfit()[..length]).await, LoadError::Truncated { length });
    }
    assert_eq!(refusal(vec![0; MAX_COMPONENT_BYTES + 1]).await.reason(), "Oversized");
    assert_eq!(refusal([EMPTY_COMPONENT, b"\x07\x02\xff\xff"].concat()).await.reason(), "InvalidWasm");
}

#[tokio::test]
async fn another_wit_version_is_refused_with_the_supported_range() {
    assert_eq!(
        refusal(patched(misfit(), "@1.0.0", "@2.0.0")).await.to_string(),
        "the component was built for linecard:provider@2.0.0, and this host supports >=1.0.0, <1.1.0"
    );
}

#[tokio::test]
async fn a_missing_export_or_an_unknown_import_is_named() {
    assert_eq!(refusal(EMPTY_COMPONENT).await, LoadError::MissingExport("describe"));
    assert_eq!(
        refusal(patched(misfit(), "provider/config@", "provider/confit@")).await,
        LoadError::MissingExport("config")
    );
    let unknown = refusal(patched(misfit(), "provider/log@", "provider/ssh@")).await;
    assert_eq!(unknown, LoadError::UnknownImport("linecard:provider/ssh@1.0.0".into()));
}

#[tokio::test]
async fn a_function_of_another_name_or_type_is_refused_at_load() {
    for (from, to, named) in
        [("normalize", "normalise", "normalize"), ("rollback-timer", "rollback-timed", "rollback-timer")]
    {
        let error = refusal(patched(misfit(), from, to)).await;
        assert!(matches!(&error, LoadError::Mismatch(text) if text.contains(named)), "{error}");
    }
}

#[tokio::test]
async fn describe_has_no_device_and_its_answer_is_checked() {
    let nosy = refusal(patched(misfit(), "1.0.0-calm", "1.0.0-nosy")).await;
    assert_eq!(nosy, LoadError::Stopped(StopReason::DeviceOutOfReach { call: "describe" }));
    let odd = refusal(patched(misfit(), "1.0.0-calm", "1.0.0\ncalm")).await;
    assert!(matches!(&odd, LoadError::BadDescription(text) if text.starts_with("the version")), "{odd}");
}

fn files_under(path: &Path) -> usize {
    fs::read_dir(path).map_or(1, |entries| entries.map(|entry| files_under(&entry.unwrap().path())).sum())
}

#[tokio::test]
async fn compiled_code_is_cached_only_where_nobody_else_can_write() {
    for (mode, cached) in [(0o755, true), (0o777, false)] {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(mode)).unwrap();
        let sandbox = Sandbox::new(Some(folder.path().into())).unwrap();
        // It is compiled before its exports are looked at.
        assert_eq!(sandbox.load(EMPTY_COMPONENT).await.unwrap_err(), LoadError::MissingExport("describe"));
        assert_eq!(files_under(folder.path()) > 0, cached, "{mode:o}");
    }
}
