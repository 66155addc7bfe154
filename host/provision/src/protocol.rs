//! What a boot script and the operator say to each other, in JSON.

use linecard_api::{BootStep, Checksum, Device, ImageUrl, Serial};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a switch says that it is. Nothing proves it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Identity {
    pub platform: String,
    pub serial: Serial,
}

impl Identity {
    pub fn is_named_by(&self, device: &Device) -> bool {
        let spec = &device.spec;
        spec.platform == self.platform
            && spec.provisioning.as_ref().is_some_and(|it| it.serial.is(self.serial.as_str()))
    }
}

#[derive(Deserialize)]
pub(crate) struct ConfigRequest {
    #[serde(flatten)]
    pub(crate) switch: Identity,
    pub(crate) token: String,
}

#[derive(Deserialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub(crate) switch: Identity,
    pub(crate) token: String,
    #[serde(flatten)]
    pub(crate) news: News,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum News {
    Step(BootStep),
    Failure(String),
}

#[derive(Serialize)]
pub(crate) struct Welcome {
    pub(crate) token: String,
    pub(crate) image: Option<Image>,
}

#[derive(Serialize)]
pub(crate) struct Image {
    url: ImageUrl,
    name: String,
    checksum: Checksum,
    version: Option<String>,
}

impl From<linecard_api::Image> for Image {
    fn from(linecard_api::Image { url, checksum, version }: linecard_api::Image) -> Self {
        let path = url.as_str().split('?').next().unwrap_or_default();
        Self { name: path.rsplit('/').next().unwrap_or_default().to_owned(), url, checksum, version }
    }
}

#[derive(Serialize)]
pub(crate) struct Config {
    pub(crate) config: Value,
    pub(crate) account: Option<Account>,
    /// The port that the operator will dial.
    pub(crate) port: u16,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Account {
    pub(crate) username: String,
    pub(crate) password_hash: String,
}
