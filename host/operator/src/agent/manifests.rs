//! Pure: what one agent needs in the cluster. Every rule names the objects that it is about.

use linecard_api::{GROUP, Role, names};
use serde_json::{Value, json};

use super::mailbox::SECRET_TYPE;

const RBAC: &str = "rbac.authorization.k8s.io";
const COORDINATION: &str = "coordination.k8s.io";

/// A ServiceAccount.
#[derive(Clone, Debug)]
pub struct Account {
    pub namespace: String,
    pub name: String,
}

/// The operator gets its part here too, so that it needs no right to write Secrets at large.
pub fn manifests(namespace: &str, device: &str, operator: &Account) -> Vec<Value> {
    let own = names::agent(device);
    let object = |api_version: &str, kind: &str, name: &str, mut rest: Value| {
        (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
        let labels = json!({ names::DEVICE_LABEL: names::label_value(device) });
        rest["metadata"] = json!({ "name": name, "namespace": namespace, "labels": labels });
        rest
    };
    let rule = |group: &str, resource: &str, name: &str, verbs: &[&str]| json!({ "apiGroups": [group], "resources": [resource], "resourceNames": [name], "verbs": verbs });
    let grant = |name: &str, to: &Account, rules: &[Value]| {
        let subject = json!({ "kind": "ServiceAccount", "name": to.name, "namespace": to.namespace });
        let binding = json!({ "roleRef": { "apiGroup": RBAC, "kind": "Role", "name": name }, "subjects": [subject] });
        let version = format!("{RBAC}/v1");
        [object(&version, "Role", name, json!({ "rules": rules })), object(&version, "RoleBinding", name, binding)]
    };
    let for_agent = [
        rule(GROUP, Role::Device.native().plural, device, &["get"]),
        rule(GROUP, Role::Ledger.native().plural, device, &["get", "update"]),
        rule("", "secrets", &own, &["get", "list", "watch"]),
        rule("", "configmaps", &own, &["get", "patch"]),
        rule(COORDINATION, "leases", &own, &["get", "update"]),
    ];
    let for_operator = [rule("", "secrets", &own, &["get", "patch"]), rule(COORDINATION, "leases", &own, &["get"])];

    let mut all = vec![
        object("v1", "ServiceAccount", &own, json!({})),
        object("v1", "Secret", &own, json!({ "type": SECRET_TYPE })),
        object("v1", "ConfigMap", &own, json!({})),
        object(&format!("{COORDINATION}/v1"), "Lease", &own, json!({})),
    ];
    all.extend(grant(&own, &Account { namespace: namespace.to_owned(), name: own.clone() }, &for_agent));
    all.extend(grant(&names::suffixed(device, "agent-orders"), operator, &for_operator));
    all
}
