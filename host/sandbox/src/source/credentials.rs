//! Registry logins from a pull Secret or a Docker `config.json`. No credential helper is ever run.

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;

use super::{Reference, SourceError};

#[derive(Clone, PartialEq, Eq)]
pub struct Login {
    pub username: String,
    pub password: String,
}

#[derive(Deserialize)]
struct DockerConfig {
    #[serde(default)]
    auths: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    auth: Option<String>,
    username: Option<String>,
    password: Option<String>,
}

impl Login {
    /// The login that a `.dockerconfigjson` holds for `reference`, if any. The most specific entry wins.
    pub fn from_docker_config(json: &[u8], reference: &Reference) -> Result<Option<Self>, SourceError> {
        // The parser's own message can quote a value.
        let config: DockerConfig = serde_json::from_slice(json).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            SourceError::BadCredentials(format!("they are not a Docker config, at line {line}, column {column}"))
        })?;
        let (registry, repository) = (canonical_host(reference.0.registry()), reference.0.repository());
        let matching = config.auths.into_iter().filter_map(|(key, entry)| {
            let (host, path) = scope(&key);
            let within = path.is_empty() || format!("{repository}/").starts_with(&format!("{path}/"));
            (host_matches(host, registry) && within).then(|| ((path.len(), host == registry), entry))
        });
        matching.max_by_key(|(specificity, _)| *specificity).map_or(Ok(None), |(_, entry)| entry.login())
    }
}

impl Entry {
    fn login(self) -> Result<Option<Login>, SourceError> {
        let Some(auth) = self.auth.filter(|auth| !auth.is_empty()) else {
            return Ok(self.username.zip(self.password).map(|(username, password)| Login { username, password }));
        };
        let decoded = BASE64_STANDARD.decode(auth).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        match decoded.as_deref().and_then(|text| text.split_once(':')) {
            Some((username, password)) => Ok(Some(Login { username: username.into(), password: password.into() })),
            None => Err(SourceError::BadCredentials("auth is not USERNAME:PASSWORD in base64".into())),
        }
    }
}

/// The host and repository prefix of a key, which may be written as a URL of the registry's API.
fn scope(key: &str) -> (&str, &str) {
    let key = key.split_once("://").map_or(key, |(_, rest)| rest).trim_end_matches('/');
    let (host, path) = key.split_once('/').unwrap_or((key, ""));
    (canonical_host(host), if matches!(path, "v1" | "v2") { "" } else { path })
}

fn canonical_host(host: &str) -> &str {
    if matches!(host, "index.docker.io" | "registry-1.docker.io") { "docker.io" } else { host }
}

/// A leading `*.` stands for exactly one label.
fn host_matches(pattern: &str, host: &str) -> bool {
    match pattern.strip_prefix("*.") {
        Some(domain) => host.split_once('.').is_some_and(|(_, rest)| rest == domain),
        None => pattern == host,
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Login").field("username", &self.username).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_login_goes_only_to_the_registry_and_path_that_it_names() {
        let entry = |name: &str| json!({"username": name, "password": "x"});
        let config = json!({"auths": {
            "https://one.example/v1/": {"auth": BASE64_STANDARD.encode("host:a:b")},
            "one.example/team": entry("team"),
            "*.two.example": entry("wildcard"),
            "kept-by-a-helper.example": {},
        }});
        for (reference, expected) in [
            ("one.example/acme:1", Some("host")),
            ("one.example/team/acme:1", Some("team")),
            ("one.example/teamster:1", Some("host")),
            ("one.example:5000/acme:1", None),
            ("someone.example/acme:1", None),
            ("eu.two.example/acme:1", Some("wildcard")),
            ("a.eu.two.example/acme:1", None),
            ("kept-by-a-helper.example/acme:1", None),
        ] {
            let login = Login::from_docker_config(config.to_string().as_bytes(), &reference.parse().unwrap()).unwrap();
            assert_eq!(login.as_ref().map(|login| login.username.as_str()), expected, "{reference}");
        }
    }

    #[test]
    fn a_malformed_config_is_not_quoted() {
        let reference = "one.example/acme:1".parse().unwrap();
        for config in [r#"{"auths": {"one.example": "hunter2"}}"#, r#"{"auths": {"one.example": {"auth": "hunter2"}}}"#]
        {
            let error = Login::from_docker_config(config.as_bytes(), &reference).unwrap_err();
            assert_eq!(error.reason(), "BadCredentials");
            assert!(!error.to_string().contains("hunter2"));
        }
    }
}
