//! CustomResourceDefinitions, generated from the types.

use kube_core::schema::{OptionalEnum, StructuralSchemaRewriter};
use schemars::generate::SchemaSettings;
use schemars::transform::{AddNullable, RecursiveTransform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::fabric::{self, FabricKind, FabricStatus, RecordSpec};
use crate::{
    ApplyLogSpec, BundleSpec, ConfigSpec, DefaultsSpec, DeviceGroupSpec, DeviceSpec, InterfaceGroupSpec, Kind,
    LedgerChunkSpec, LedgerSpec, OperationSpec, ProviderSpec, RevisionSpec, Role, RolloutSpec, Spec, TemplateSpec,
    VERSION, typed,
};

const READY_MESSAGE: &str = r#".status.conditions[?(@.type=="Ready")].message"#;

impl Kind {
    /// This kind's CustomResourceDefinition.
    pub fn crd(&self) -> Value {
        let (mut schema, mut columns) = (root_schema(self.role), columns(self.role));
        if let Some(kind) = FabricKind::named(self.name) {
            schema = fabric_schema(kind);
            columns.splice(0..0, fabric_columns(kind));
        }
        if self.section().is_none_or(|section| section.live_columns().next().is_none()) {
            schema
                .pointer_mut("/properties/status/properties")
                .and_then(Value::as_object_mut)
                .map(|it| it.remove("operational"));
        }
        if let Some(section) = self.section() {
            schema = typed::root_schema(section, schema);
            columns.retain(|column| column["name"] != "Revision");
            let column = |(name, path)| json!({"name": name, "type": "string", "jsonPath": path});
            columns.splice(1..1, typed::columns(section).into_iter().map(column));
        }
        let mut version = json!({
            "name": VERSION,
            "served": true,
            "storage": true,
            "schema": { "openAPIV3Schema": schema },
            "additionalPrinterColumns": columns,
        });
        // An apply log has a status too, but is written once and whole.
        if matches!(
            self.role,
            Role::Device
                | Role::Config
                | Role::Bundle
                | Role::Provider
                | Role::Operation
                | Role::Rollout
                | Role::Fabric
        ) {
            version["subresources"] = json!({ "status": {} });
        }
        let mut names = json!({ "kind": self.name, "plural": self.plural, "singular": self.name.to_lowercase() });
        if !self.short_names.is_empty() {
            names["shortNames"] = json!(self.short_names);
        }
        // The category is what users write, so that `kubectl get linecard` is not buried in records.
        if !matches!(
            self.role,
            Role::Revision | Role::ApplyLog | Role::Ledger | Role::LedgerChunk | Role::Operation | Role::FabricRecord
        ) {
            names["categories"] = json!(["linecard"]);
        }
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": { "name": self.crd_name() },
            "spec": {
                "group": self.group,
                "names": names,
                "scope": if self.is_namespaced() { "Namespaced" } else { "Cluster" },
                "versions": [version],
            },
        })
    }
}

fn root_schema(role: Role) -> Value {
    match role {
        Role::Device => object_schema::<DeviceSpec>(),
        Role::Config => object_schema::<ConfigSpec>(),
        Role::Defaults => object_schema::<DefaultsSpec>(),
        Role::DeviceGroup => object_schema::<DeviceGroupSpec>(),
        Role::InterfaceGroup => object_schema::<InterfaceGroupSpec>(),
        Role::Template => object_schema::<TemplateSpec>(),
        Role::Bundle => object_schema::<BundleSpec>(),
        Role::Revision => object_schema::<RevisionSpec>(),
        Role::ApplyLog => object_schema::<ApplyLogSpec>(),
        Role::Ledger => object_schema::<LedgerSpec>(),
        Role::LedgerChunk => object_schema::<LedgerChunkSpec>(),
        Role::Provider => object_schema::<ProviderSpec>(),
        Role::Operation => object_schema::<OperationSpec>(),
        Role::Rollout => object_schema::<RolloutSpec>(),
        Role::Fabric => fabric_schema(FabricKind::Fabric),
        Role::FabricRecord => object_schema::<RecordSpec>(),
    }
}

fn fabric_schema(kind: FabricKind) -> Value {
    let spec = match kind {
        FabricKind::Fabric => structural::<fabric::FabricSpec>(),
        FabricKind::Ipv4Namespace => structural::<fabric::Ipv4NamespaceSpec>(),
        FabricKind::VlanNamespace => structural::<fabric::VlanNamespaceSpec>(),
        FabricKind::Switch => structural::<fabric::SwitchSpec>(),
        FabricKind::Server => structural::<fabric::ServerSpec>(),
        FabricKind::Connection => structural::<fabric::ConnectionSpec>(),
        FabricKind::Vpc => structural::<fabric::VpcSpec>(),
        FabricKind::External => structural::<fabric::ExternalSpec>(),
        FabricKind::VpcAttachment => structural::<fabric::VpcAttachmentSpec>(),
        FabricKind::VpcPeering => structural::<fabric::VpcPeeringSpec>(),
        FabricKind::ExternalAttachment => structural::<fabric::ExternalAttachmentSpec>(),
        FabricKind::ExternalPeering => structural::<fabric::ExternalPeeringSpec>(),
    };
    with_status(&spec, structural::<FabricStatus>())
}

fn fabric_columns(kind: FabricKind) -> Vec<Value> {
    let shown: &[_] = match kind {
        FabricKind::Switch => {
            &[("Role", ".spec.role"), ("ASN", ".status.allocated.asn"), ("Description", ".spec.description")]
        }
        FabricKind::Server => &[("Description", ".spec.description")],
        FabricKind::Connection => &[("Cabling", r#".status.conditions[?(@.type=="Cabled")].reason"#)],
        FabricKind::Vpc | FabricKind::External => &[("VNI", ".status.allocated.vni")],
        FabricKind::VpcAttachment => &[("Subnet", ".spec.subnet"), ("Connection", ".spec.connection")],
        FabricKind::ExternalAttachment => &[("External", ".spec.external"), ("Connection", ".spec.connection")],
        _ => &[],
    };
    shown.iter().map(|(name, path)| json!({"name": name, "type": "string", "jsonPath": path})).collect()
}

fn object_schema<S: Spec>() -> Value {
    with_status(&structural::<S>(), structural::<S::Status>())
}

fn with_status(spec: &Schema, status: Schema) -> Value {
    let mut schema = json!({
        "type": "object",
        "description": spec.get("description"),
        "required": ["spec"],
        "properties": { "spec": spec },
    });
    if status.get("properties").is_some() {
        schema["properties"]["status"] = status.to_value();
    }
    schema
}

fn structural<T: JsonSchema>() -> Schema {
    SchemaSettings::openapi3()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(AddNullable::default())
        .with_transform(StructuralSchemaRewriter)
        .with_transform(OptionalEnum)
        .with_transform(RecursiveTransform(tidy))
        .with_transform(RecursiveTransform(drop_open_aim))
        .into_generator()
        .into_root_schema_for::<T>()
}

/// Drops what the API server warns of or has no use for. Without `nullable` it treats a null as absent.
fn tidy(schema: &mut Schema) {
    schema.remove("title");
    schema.remove("default");
    schema.remove("nullable");
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.remove("additionalProperties");
    }
    if schema.get("type").is_some_and(|it| it == "integer") {
        schema.remove("format");
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

/// An [`AnyDevice`](crate::AnyDevice) is never written, so it is no property.
fn drop_open_aim(schema: &mut Schema) {
    const NAME: &str = "deviceRef";
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    if properties.get(NAME).is_some_and(|aim| aim.get("properties").is_none()) {
        properties.remove(NAME);
        schema.remove("required");
    }
}

fn columns(role: Role) -> Vec<Value> {
    let column = |name, kind, path| json!({ "name": name, "type": kind, "jsonPath": path });
    let text = |name, path| column(name, "string", path);
    let count = |name, path| column(name, "integer", path);
    let wide = |name, path| json!({ "name": name, "type": "string", "jsonPath": path, "priority": 1 });
    let mut columns = match role {
        Role::Device => vec![
            text("Platform", ".spec.platform"),
            text("Address", ".spec.address"),
            text("Phase", ".status.phase"),
            text("Vendor", ".status.facts.vendor"),
            text("Model", ".status.facts.model"),
            text("Serial", ".status.facts.serial"),
            text("Release", ".status.facts.release"),
            column("Booted", "date", ".status.facts.lastBoot"),
            text("Ports", ".status.portsUp"),
            count("Neighbors", ".status.neighborCount"),
            wide("Rollout", ".status.rollout.phase"),
            wide("Provisioning", ".status.provisioning.phase"),
            wide("Message", READY_MESSAGE),
        ],
        Role::Config => vec![
            text("Device", ".spec.deviceRef.name"),
            text("Phase", ".status.phase"),
            text("Drift", ".status.drift"),
            wide("Revision", ".status.revisionRef.name"),
            wide("Message", READY_MESSAGE),
        ],
        Role::Bundle => vec![
            count("Devices", ".status.devices"),
            count("InSync", ".status.inSync"),
            count("Drifted", ".status.drifted"),
            count("Failed", ".status.failed"),
            wide("Message", READY_MESSAGE),
        ],
        Role::Defaults | Role::DeviceGroup => {
            vec![text("Platform", ".spec.platform"), count("Priority", ".spec.priority")]
        }
        Role::InterfaceGroup => vec![text("Family", ".spec.family"), count("Priority", ".spec.priority")],
        Role::Revision => vec![text("Config", ".spec.configRef.name"), wide("Rollback Of", ".spec.rollbackOf")],
        Role::ApplyLog => vec![
            text("Device", ".spec.deviceRef.name"),
            text("Families", ".status.families"),
            text("Result", ".status.result"),
            wide("Message", ".status.message"),
        ],
        Role::Provider => vec![
            text("Platform", ".status.serving.platform"),
            text("Version", ".status.serving.version"),
            text("Phase", ".status.phase"),
            count("Devices", ".status.devices"),
            wide("Digest", ".status.serving.digest"),
            wide("Message", READY_MESSAGE),
        ],
        Role::Operation => vec![
            text("Device", ".spec.deviceRef.name"),
            text("Query", ".spec.query"),
            text("Phase", ".status.phase"),
            wide("Message", ".status.message"),
        ],
        Role::Rollout => vec![
            text("Phase", ".status.phase"),
            count("Wave", ".status.wave"),
            count("Devices", ".status.devices"),
            count("Waiting", ".status.waiting"),
            count("Changed", ".status.changed"),
            count("Failed", ".status.failed"),
            count("Pinned", ".status.pinned"),
            wide("Message", READY_MESSAGE),
        ],
        Role::Fabric => vec![text("Phase", ".status.phase"), wide("Message", READY_MESSAGE)],
        Role::Template | Role::Ledger | Role::LedgerChunk | Role::FabricRecord => vec![],
    };
    columns.push(column("Age", "date", ".metadata.creationTimestamp"));
    columns
}
