//! A Device's first configuration. A password goes into it only as a hash.

use std::collections::BTreeMap;

use linecard_api::{Device, KeyRef, Reference};
use linecard_engine::Provider;
use linecard_intent::template::{self, Language};
use linecard_intent::{Field, ObjectName, Problem};
use linecard_resolver::{Catalog, object_name};
use linecard_sandbox::boot::{ConfigFormat, Kit, Server};
use linecard_transport::Transport;
use serde_json::{Map, Value, json};

use crate::protocol::{Account, Config};
use crate::{Kits, password};

/// Each is hashed for each request.
const MAX_PASSWORDS: usize = 8;
const MAX_PASSWORD_BYTES: usize = 256;
const MAX_USERNAME_BYTES: usize = 32;

/// A template and all that goes into it.
pub struct DayZero {
    device: ObjectName,
    template: Template,
    variables: Map<String, Value>,
    username: String,
    password: Option<String>,
    other_passwords: BTreeMap<String, String>,
    port: u16,
}

struct Template {
    text: String,
    field: Field,
    is_secret: bool,
}

impl DayZero {
    pub fn gather(device: &Device, transport: Transport, catalog: &impl Catalog) -> Result<Self, Problem> {
        let reader = Reader { device, catalog };
        let absent = || reader.invalid(Field::dotted("spec.provisioning"), "it is not set".into());
        let spec = device.spec.provisioning.as_ref().ok_or_else(absent)?;
        let login = linecard_resolver::login(device, transport, catalog)?;
        let (username, password) = (login.username(), login.password());
        if password.is_some() && !is_username(username) {
            let message =
                format!("first boot needs a username of up to {MAX_USERNAME_BYTES} letters, digits and . _ -");
            return Err(reader.invalid(Field::dotted("spec.credentialsRef"), message));
        }
        if password.is_some_and(|it| it.len() > MAX_PASSWORD_BYTES) {
            let message = format!("first boot needs a password of up to {MAX_PASSWORD_BYTES} bytes");
            return Err(reader.invalid(Field::dotted("spec.credentialsRef"), message));
        }
        let facts = json!({
            "name": device.name(),
            "namespace": device.namespace(),
            "labels": device.labels(),
            "platform": device.spec.platform,
            "address": device.spec.address,
            "serial": spec.serial,
        });
        Ok(Self {
            device: object_name(device),
            template: reader.template(&spec.day0)?,
            variables: Map::from_iter([("device".into(), facts), ("parameters".into(), json!(spec.day0.parameters))]),
            username: username.to_owned(),
            password: password.map(str::to_owned),
            other_passwords: spec.day0.passwords_ref.as_ref().map_or(Ok(BTreeMap::new()), |it| reader.passwords(it))?,
            port: login.port(),
        })
    }

    /// Finds what would stop a render, without the cost of hashing.
    pub async fn check(self, kits: &Kits, provider: &Provider) -> Result<(), Problem> {
        let device = self.device.clone();
        let invalid = |cause: String| Problem::invalid(&device, Field::dotted("spec.provisioning"), cause);
        // Only the kit's format matters here, and that is the same wherever it is served.
        let anywhere = Server { url: "http://localhost".into(), tftp_host: "localhost".into(), authorities: None };
        let kit = kits.of(provider, &anywhere).await.map_err(|error| invalid(error.to_string()))?;
        let render = move || self.render_with(kit.config_format, |_| Some("$hash".to_owned())).map(drop);
        tokio::task::spawn_blocking(render).await.map_err(|crash| invalid(crash.to_string()))?
    }

    pub(crate) fn render(&self, kit: &Kit) -> Result<Config, Problem> {
        self.render_with(kit.config_format, |it| password::hash(kit.password_hash, it, &rand::random()))
    }

    fn render_with(&self, format: ConfigFormat, hash: impl Fn(&str) -> Option<String>) -> Result<Config, Problem> {
        let invalid = |message: String| Problem::invalid(&self.device, self.template.field.clone(), message);
        let hash = |password: &str| hash(password).ok_or_else(|| invalid("a password cannot be hashed".into()));
        let account = self.password.as_deref().map(hash).transpose()?;
        let account = account.map(|password_hash| Account { username: self.username.clone(), password_hash });
        let hashes = self.other_passwords.iter().map(|(name, password)| Ok((name.clone(), hash(password)?.into())));

        let mut variables = self.variables.clone();
        variables.insert("hashes".into(), Value::Object(hashes.collect::<Result<_, Problem>>()?));
        variables.insert("login".into(), account.as_ref().map_or(json!({"username": self.username}), |it| json!(it)));
        let config = match format {
            ConfigFormat::Text => template::render_lines(&self.template.text, &variables).map(Value::String),
            ConfigFormat::Document => template::render(Language::Jinja2, &self.template.text, &variables),
        };
        let config = config.map_err(|error| invalid(self.template.explain(error)))?;
        Ok(Config { config, account, port: self.port })
    }
}

impl Template {
    fn explain(&self, error: template::Error) -> String {
        let hidden = "it cannot be rendered. The cause is not shown, as it could quote the Secret";
        if self.is_secret { template::Error { message: hidden.into(), ..error } } else { error }.to_string()
    }
}

struct Reader<'a, C> {
    device: &'a Device,
    catalog: &'a C,
}

impl<C: Catalog> Reader<'_, C> {
    fn template(&self, spec: &linecard_api::DayZero) -> Result<Template, Problem> {
        let (day0, namespace) = (Field::dotted("spec.provisioning.day0"), self.device.namespace());
        let (member, text) = match (&spec.inline, &spec.config_map_ref, &spec.secret_ref) {
            (Some(text), None, None) => ("inline", Ok(text.clone())),
            (None, Some(KeyRef { name, key }), None) => {
                let missing = || format!("ConfigMap {name:?} has no key {key:?}");
                let data = self.catalog.config_map(namespace, name);
                ("configMapRef", data.and_then(|data| data.get(key).cloned().ok_or_else(missing)))
            }
            (None, None, Some(KeyRef { name, key })) => {
                let missing = || format!("Secret {name:?} has no key {key:?}");
                let data = self.catalog.secret(namespace, name);
                ("secretRef", data.and_then(|data| text_of(name, key, data.get(key).ok_or_else(missing)?)))
            }
            _ => return Err(self.invalid(day0, "expected exactly one of inline, configMapRef and secretRef".into())),
        };
        let field = day0.member(member);
        let text = text.map_err(|message| Problem::unresolved(&object_name(self.device), field.clone(), message))?;
        Ok(Template { text: text.replace("\r\n", "\n"), field, is_secret: spec.secret_ref.is_some() })
    }

    fn passwords(&self, Reference { name, namespace }: &Reference) -> Result<BTreeMap<String, String>, Problem> {
        let own = self.device.namespace();
        let read = || {
            if let Some(foreign) = namespace.as_ref().filter(|it| !it.is_empty() && *it != own) {
                return Err(format!("a reference cannot leave namespace {own:?} for {foreign:?}"));
            }
            let data = self.catalog.secret(own, name)?;
            if data.len() > MAX_PASSWORDS {
                return Err(format!("Secret {name:?} has more than {MAX_PASSWORDS} keys"));
            }
            data.iter().map(|(key, bytes)| Ok((key.clone(), password_of(name, key, bytes)?))).collect()
        };
        let field = Field::dotted("spec.provisioning.day0.passwordsRef");
        read().map_err(|message| Problem::unresolved(&object_name(self.device), field, message))
    }

    fn invalid(&self, field: Field, message: String) -> Problem {
        Problem::invalid(&object_name(self.device), field, message)
    }
}

fn text_of(secret: &str, key: &str, bytes: &[u8]) -> Result<String, String> {
    String::from_utf8(bytes.to_vec()).map_err(|_| format!("key {key:?} of Secret {secret:?} is not UTF-8 text"))
}

fn password_of(secret: &str, key: &str, bytes: &[u8]) -> Result<String, String> {
    match text_of(secret, key, bytes)?.trim_end_matches(['\r', '\n']) {
        text if (1..=MAX_PASSWORD_BYTES).contains(&text.len()) => Ok(text.to_owned()),
        _ => Err(format!("key {key:?} of Secret {secret:?} must hold 1 to {MAX_PASSWORD_BYTES} bytes")),
    }
}

/// Scripts write it into commands.
fn is_username(text: &str) -> bool {
    text.len() <= MAX_USERNAME_BYTES
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
