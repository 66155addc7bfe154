//! Who a component says it is.

use std::collections::BTreeSet;
use std::fmt;

use linecard_transport::Transport;
use linecard_transport::https::{ReadGrant, Scheme};
use serde::Serialize;
use serde_json::Value;

use crate::bindings::describe as wit;
use crate::document::Allowance;
use crate::text::printable;
use crate::{host, login};

const MAX_NAME_CHARS: usize = 63;
const MAX_GRANT_CHARS: usize = 512;
const MAX_ITEMS: usize = 256;
/// Schemas stay in memory for as long as the component is loaded.
const MAX_SCHEMA_MEMORY: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub name: String,
    pub version: String,
    pub platform: String,
    pub role: Role,
    pub transport: Transport,
    /// Requests that it wants counted as reads. See [`Terms::grants`](crate::Terms::grants).
    pub read_grants: BTreeSet<String>,
    pub families: Vec<Family>,
    /// Only for [`Transport::Http`]. See [`Description::login_grant`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<Scheme>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Family {
    pub name: String,
    pub schema: Value,
    pub needs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    Platform,
    FamilyWriter,
}

/// Which of the optional interfaces a component exports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Exports {
    pub probe: bool,
    pub transaction: bool,
    pub save: bool,
    pub watch: bool,
    pub lower: bool,
    pub state: bool,
    pub query: bool,
    pub bootstrap: bool,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Platform => "platform",
            Self::FamilyWriter => "family writer",
        })
    }
}

impl Description {
    /// These names end up in status, labels and paths, so they are held to a narrow form.
    pub(crate) fn check(described: wit::Description) -> Result<Self, String> {
        let transport = transport(&described.transport)?;
        let login = described.login.map(|login| scheme(login, transport)).transpose()?;
        let grants = at_most(described.read_grants, "read grants")?.map(|text| grant(text, transport));
        Ok(Self {
            name: word(described.name, "name", "-_.")?,
            version: word(described.version, "version", "-_.+")?,
            platform: word(described.platform, "platform", "-_.")?,
            role: match described.role {
                wit::Role::Platform => Role::Platform,
                wit::Role::FamilyWriter => Role::FamilyWriter,
            },
            transport,
            read_grants: grants.chain(login.iter().filter_map(login::grant).map(Ok)).collect::<Result<_, _>>()?,
            families: families(described.families)?,
            login,
        })
    }

    /// The one of its grants without which the host must not follow its login scheme.
    pub fn login_grant(&self) -> Option<String> {
        self.login.as_ref().and_then(login::grant)
    }
}

fn transport(name: &str) -> Result<Transport, String> {
    Transport::ALL.into_iter().find(|transport| transport.name() == name).ok_or_else(|| {
        let known = Transport::ALL.map(Transport::name).join(", ");
        format!("the transport {:?} is unknown; this host has {known}", printable(name))
    })
}

fn scheme(login: wit::Login, transport: Transport) -> Result<Scheme, String> {
    if transport != Transport::Http {
        return Err(format!("it has a login scheme, which {transport} does not take"));
    }
    login::scheme(login).map_err(|reason| format!("its login scheme: {}", printable(&reason)))
}

fn families(described: Vec<wit::Family>) -> Result<Vec<Family>, String> {
    if described.is_empty() {
        return Err("it has no families".into());
    }
    let mut allowance = Allowance::new(MAX_SCHEMA_MEMORY);
    let mut families: Vec<Family> = Vec::new();
    for family in at_most(described, "families")? {
        let name = family_name(family.name)?;
        if families.iter().any(|other| other.name == name) {
            return Err(format!("the family {name} is listed twice"));
        }
        let schema = allowance.parse(&family.schema).map_err(|reason| format!("the schema of {name}: {reason}"))?;
        if !schema.is_object() {
            return Err(format!("the schema of {name} is not a JSON object"));
        }
        let needs = at_most(family.needs, "needs")?.map(family_name).collect::<Result<Vec<_>, _>>()?;
        if needs.contains(&name) {
            return Err(format!("the family {name} needs itself"));
        }
        families.push(Family { name, schema, needs });
    }
    Ok(families)
}

/// No dots, since a path starts with the family's name.
fn family_name(name: String) -> Result<String, String> {
    word(name, "family name", "-_")
}

fn word(text: String, what: &str, marks: &str) -> Result<String, String> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
    if (1..=MAX_NAME_CHARS).contains(&text.len()) && text.chars().all(allowed) {
        return Ok(text);
    }
    Err(format!("the {what} {:?} is not 1 to {MAX_NAME_CHARS} letters, digits or any of {marks:?}", printable(&text)))
}

fn grant(text: String, transport: Transport) -> Result<String, String> {
    if !(1..=MAX_GRANT_CHARS).contains(&text.len()) || text.contains(char::is_control) {
        return Err(format!(
            "the read grant {:?} is not 1 to {MAX_GRANT_CHARS} printable characters",
            printable(&text)
        ));
    }
    let checked = match transport {
        Transport::Netconf => Ok(()),
        Transport::Http => text.parse::<ReadGrant>().map(drop),
        Transport::Gnmi => host::check_gnmi_grant(&text),
    };
    checked.map_err(|reason| format!("the read grant {text:?}: {}", printable(&reason))).map(|()| text)
}

fn at_most<T>(items: Vec<T>, what: &str) -> Result<impl Iterator<Item = T> + use<T>, String> {
    if items.len() > MAX_ITEMS {
        return Err(format!("it lists {} {what}, and the limit is {MAX_ITEMS}", items.len()));
    }
    Ok(items.into_iter())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(spoil: impl FnOnce(&mut wit::Description)) -> String {
        let mut described = wit::Description {
            name: "acme".into(),
            version: "1.0.0+4".into(),
            platform: "acme".into(),
            role: wit::Role::Platform,
            transport: "netconf".into(),
            read_grants: Vec::new(),
            login: None,
            families: vec![wit::Family { name: "widget".into(), schema: "{}".into(), needs: Vec::new() }],
        };
        assert!(Description::check(described.clone()).is_ok());
        spoil(&mut described);
        Description::check(described).unwrap_err()
    }

    #[test]
    fn each_fault_is_named() {
        for (refusal, expected) in [
            (refusal(|d| d.name.clear()), r#"the name "" is not 1 to 63"#),
            (refusal(|d| d.platform = "a\nb".into()), r#"the platform "a\nb""#),
            (refusal(|d| d.transport = "telnet".into()), r#""telnet" is unknown; this host has netconf"#),
            (refusal(|d| d.read_grants = vec!["a".into(); 257]), "257 read grants"),
            (refusal(|d| d.families.clear()), "no families"),
            (refusal(|d| d.families.push(d.families[0].clone())), "widget is listed twice"),
            (refusal(|d| d.families[0].name = "a.b".into()), r#"the family name "a.b""#),
            (refusal(|d| d.families[0].schema = "{".into()), "not JSON"),
            (refusal(|d| d.families[0].schema = "[]".into()), "not a JSON object"),
            (refusal(|d| d.families[0].needs = vec!["widget".into()]), "needs itself"),
        ] {
            assert!(refusal.contains(expected), "{refusal}");
        }
    }
}
