//! What a provider says of first boot, once it has been checked.

use std::sync::Arc;

use crate::StopReason;
use crate::bindings::bootstrap as wit;
use crate::text::printable;

const MAX_ITEMS: usize = 8;
const MAX_SCRIPT_BYTES: usize = 256 << 10;
/// The most that one DHCP option holds.
const MAX_OPTION_BYTES: usize = 255;
const MAX_NAME_BYTES: usize = 80;

/// Where switches reach the operator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Server {
    pub url: String,
    pub tftp_host: String,
    /// In PEM.
    pub authorities: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kit {
    pub scripts: Vec<Script>,
    pub offers: Vec<DhcpOffer>,
    pub password_hash: PasswordHash,
    pub config_format: ConfigFormat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub path: String,
    pub text: Arc<str>,
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate {
    pub serial_header: String,
    pub headers: Vec<(String, String)>,
}

/// Its texts hold no quote, comma, backslash or control character, so they are safe in any server's configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DhcpOffer {
    pub name: String,
    pub client: DhcpClient,
    pub options: Vec<(u8, String)>,
    pub shortest_lease_seconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DhcpClient {
    VendorClass(String),
    UserClass(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasswordHash {
    Sha256Crypt,
    Sha512Crypt,
    Scrypt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigFormat {
    Text,
    Document,
}

impl From<Server> for wit::Server {
    fn from(Server { url, tftp_host, authorities }: Server) -> Self {
        Self { url, tftp_host, authorities }
    }
}

impl Kit {
    pub(crate) fn lift(kit: wit::Kit, platform: &str) -> Result<Self, StopReason> {
        Ok(Self {
            scripts: few(kit.scripts)?.map(|it| script(it, platform)).collect::<Result<_, _>>()?,
            offers: few(kit.offers)?.map(offer).collect::<Result<_, _>>()?,
            password_hash: match kit.password_hash {
                wit::PasswordHash::Sha256Crypt => PasswordHash::Sha256Crypt,
                wit::PasswordHash::Sha512Crypt => PasswordHash::Sha512Crypt,
                wit::PasswordHash::Scrypt => PasswordHash::Scrypt,
            },
            config_format: match kit.config_format {
                wit::ConfigFormat::Text => ConfigFormat::Text,
                wit::ConfigFormat::Document => ConfigFormat::Document,
            },
        })
    }
}

fn script(wit::Script { path, text, gate }: wit::Script, platform: &str) -> Result<Script, StopReason> {
    let extension = path.strip_prefix(&format!("boot/{platform}."));
    if !extension.map_or_else(|| is_name(&path), |it| is_name(it) && !it.contains('.')) {
        return Err(breach(&path, &format!("is neither boot/{platform}.EXTENSION nor a plain name")));
    }
    if text.len() > MAX_SCRIPT_BYTES {
        return Err(breach(&path, &format!("is larger than {} KiB", MAX_SCRIPT_BYTES >> 10)));
    }
    let gate = gate.map(|wit::Gate { serial_header, headers }| Gate { serial_header, headers });
    Ok(Script { path, text: text.into(), gate })
}

fn offer(offer: wit::DhcpOffer) -> Result<DhcpOffer, StopReason> {
    if !is_name(&offer.name) {
        return Err(breach(&offer.name, "is not a plain name"));
    }
    let client = match offer.client {
        wit::DhcpClient::VendorClass(text) => DhcpClient::VendorClass(option_text(text)?),
        wit::DhcpClient::UserClass(text) => DhcpClient::UserClass(option_text(text)?),
    };
    let options = few(offer.options)?.map(|(code, text)| Ok((code, option_text(text)?)));
    let options = options.collect::<Result<_, StopReason>>()?;
    Ok(DhcpOffer { name: offer.name, client, options, shortest_lease_seconds: offer.shortest_lease_seconds })
}

fn option_text(text: String) -> Result<String, StopReason> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || " -._:/[];".contains(c));
    if is_plain && (1..=MAX_OPTION_BYTES).contains(&text.len()) {
        return Ok(text);
    }
    Err(breach(&text, "cannot be the text of a DHCP option"))
}

fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_BYTES
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

fn few<T>(items: Vec<T>) -> Result<impl Iterator<Item = T>, StopReason> {
    if items.len() > MAX_ITEMS {
        return Err(StopReason::BadResult(format!("a list of bootstrap has more than {MAX_ITEMS} items")));
    }
    Ok(items.into_iter())
}

fn breach(text: &str, fault: &str) -> StopReason {
    StopReason::BadResult(format!("\"{}\" {fault}", printable(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_cannot_take_the_place_of_another_platform_s_or_of_the_protocol() {
        let lifts =
            |path: &str| script(wit::Script { path: path.into(), text: String::new(), gate: None }, "a").is_ok();
        assert!(lifts("boot/a.py") && lifts("installer.bin"));
        for path in ["boot/b.py", "boot/a.b.py", "boot/a./../b.py", "v1/hello", "..", "/boot/a.py", ""] {
            assert!(!lifts(path), "{path}");
        }
    }

    #[test]
    fn an_option_cannot_add_a_line_to_a_dhcp_server() {
        assert!(option_text("http://[2001:db8::1]:80/boot/a.py".into()).is_ok());
        for text in ["a\nb", "a\"", "a'", "a,b", "a#", "a\\", "", &"a".repeat(256)] {
            assert!(option_text(text.into()).is_err(), "{text:?}");
        }
    }
}
