//! Certificates and their keys, which a device keeps as files beside its configuration.

use linecard_sdk::http::Session;
use linecard_sdk::prelude::*;
use linecard_sdk::{Error, Stage, State};

use crate::config::Line;
use crate::eapi::{Command, Eapi, Format};

/// Tells our files from other people's.
const PREFIX: &str = "linecard-";
const CERTIFICATE: Part = Part { member: "certificate", store: "certificate", ending: ".crt" };
const PRIVATE_KEY: Part = Part { member: "private_key", store: "sslkey", ending: ".key" };
/// What a device tells of a certificate that stays the same for as long as the file does.
const TRAITS: [&str; 4] = ["serialNumber", "notAfter", "subject", "publicKey"];
const LONGEST_FILE: usize = 65535;

struct Part {
    member: &'static str,
    store: &'static str,
    ending: &'static str,
}

impl Part {
    fn file(&self, id: &str) -> String {
        format!("{PREFIX}{id}{}", self.ending)
    }
}

pub(crate) const FAMILY: Family = Family::new("certificate", || {
    let file = |part: Part, example: &'static str| {
        leaf(part.member, "", banner(LONGEST_FILE)).example(example).write_only().required().permanent().check(is_pem)
    };
    list(
        "certificates",
        "",
        [
            key("id", matching("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}", "web"))
                .about("The files are `linecard-ID.crt` and `linecard-ID.key`."),
            file(CERTIFICATE, "-----BEGIN CERTIFICATE----- ..."),
            file(PRIVATE_KEY, "-----BEGIN PRIVATE KEY----- ...").secret(),
        ],
    )
    .disruptive()
    .assess(crate::lockout::certificate)
});

/// The names of the certificate's file and of the key's.
pub(crate) fn files(id: &str) -> [String; 2] {
    [CERTIFICATE, PRIVATE_KEY].map(|part| part.file(id))
}

fn is_pem(text: &Value) -> Result<(), String> {
    let is_pem = text.as_str().is_some_and(|text| text.contains("-----BEGIN "));
    if is_pem { Ok(()) } else { Err("expected PEM".into()) }
}

/// The SSL profile that eAPI shows, and the file of its certificate.
pub(crate) fn served(config: &Line) -> Option<Value> {
    let inside = |mode| config.starting_with(mode).flat_map(|mode| &mode.inner);
    let mut settings = inside("management api http-commands").chain(inside("management http-server"));
    let profile = settings.find_map(|line| match &line.words[..] {
        [.., ssl, profile, name] if ssl == "ssl" && profile == "profile" => Some(name),
        _ => None,
    })?;
    let lines = inside("management security").filter(|it| it.words.last() == Some(profile)).flat_map(|it| &it.inner);
    let file = lines.filter_map(|line| line.words.first_chunk()).find(|[command, _]| command == "certificate");
    Some(json!({"profile": profile, "file": file.map(|[_, file]| file)}))
}

impl<S: Session> Eapi<S> {
    /// No `show` command prints a file, so the certificate's traits stand for both. They change when it is replaced.
    pub(crate) fn certificates(&self) -> Result<State, Error> {
        let shown = self.show("management security ssl certificate")?;
        let entry = |(file, about): (&String, &Value)| {
            let id = file.strip_prefix(PREFIX)?.strip_suffix(CERTIFICATE.ending)?;
            let traits = Value::from_iter(TRAITS.map(|name| about[name].clone())).to_string();
            Some(json!({"id": id, CERTIFICATE.member: traits, PRIVATE_KEY.member: traits}))
        };
        let entries: Vec<_> = shown["certificates"].as_object().into_iter().flatten().filter_map(entry).collect();
        let config = if entries.is_empty() { json!({}) } else { json!({"certificates": entries}) };
        Ok(State { config, unmodelled: Vec::new() })
    }

    /// Files take effect at once, whatever becomes of the session.
    pub(crate) fn store_certificates(&self, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        let Some(wanted) = stages.last().map(|stage| &stage.config) else { return Ok(()) };
        // The certificate is what shows that an entry exists, so it comes last and goes last.
        let parts = [PRIVATE_KEY, CERTIFICATE];
        for (id, _) in entries(observed).filter(|(id, _)| entry(wanted, id).is_null()) {
            let [key, certificate] = parts.each_ref().map(|part| self.delete(part.store, &part.file(id)));
            // The key cannot be seen, and may be gone already.
            key.or_else(|error| if matches!(error, Error::Refused(_)) { Ok(()) } else { Err(error) })
                .and(certificate)?;
        }
        for (id, wanted) in entries(wanted) {
            for part in parts.iter().filter(|part| wanted[part.member] != entry(observed, id)[part.member]) {
                self.upload(part.store, &part.file(id), wanted[part.member].as_str().unwrap_or_default())?;
            }
        }
        Ok(())
    }

    /// The file passes through the device's memory, and is taken out of there even if the store refuses it.
    fn upload(&self, store: &str, file: &str, text: &str) -> Result<(), Error> {
        let passing = format!("/tmp/{file}");
        let typed = Command { text: format!("copy terminal: file:{passing}"), input: Some(text.to_owned()) };
        let stored = self.run(Format::Text, [typed, format!("copy file:{passing} {store}:{file}").into()]);
        stored.and(self.delete("file", &passing))
    }

    fn delete(&self, store: &str, file: &str) -> Result<(), Error> {
        self.run(Format::Text, [format!("delete {store}:{file}").into()]).map(drop)
    }
}

fn entries(config: &Value) -> impl Iterator<Item = (&str, &Value)> {
    config["certificates"].as_array().into_iter().flatten().filter_map(|entry| Some((entry["id"].as_str()?, entry)))
}

fn entry<'v>(config: &'v Value, id: &str) -> &'v Value {
    entries(config).find(|(other, _)| *other == id).map_or(&Value::Null, |(_, entry)| entry)
}
