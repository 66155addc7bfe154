//! gNMI's requests, and how a session carries them.
//!
//! Arguments and replies are kept as JSON text, which can be compared, hashed and scrubbed like any other.

use linecard_intent::Scrubber;
use linecard_transport::Error;
use linecard_transport::gnmi::{DataType, Edit, Query, Session};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) const ACKNOWLEDGEMENT: &str = "null";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GnmiRequest {
    /// Answered from what the session learned when it opened.
    Capabilities,
    Get(String),
    SubscribeOnce(String),
    Set(String),
}

impl GnmiRequest {
    pub(crate) fn get(query: &Query, data_type: DataType) -> Self {
        Self::Get(json(&(query, data_type)))
    }

    pub(crate) fn subscribe_once(query: &Query) -> Self {
        Self::SubscribeOnce(json(query))
    }

    pub(crate) fn set(edit: &Edit) -> Self {
        Self::Set(json(edit))
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Capabilities => "",
            Self::Get(json) | Self::SubscribeOnce(json) | Self::Set(json) => json,
        }
    }

    pub(super) fn scrubbed(&self, scrubber: &Scrubber) -> Self {
        let json = scrubber.scrub(self.text());
        match self {
            Self::Capabilities => Self::Capabilities,
            Self::Get(_) => Self::Get(json),
            Self::SubscribeOnce(_) => Self::SubscribeOnce(json),
            Self::Set(_) => Self::Set(json),
        }
    }

    pub(super) async fn send(&self, session: &Session) -> Result<String, Error> {
        Ok(match self {
            Self::Capabilities => json(session.capabilities()),
            Self::Get(arguments) => {
                let (query, data_type) = parse(arguments)?;
                json(&session.get(&query, data_type).await?)
            }
            Self::SubscribeOnce(query) => json(&session.subscribe_once(&parse(query)?).await?),
            Self::Set(edit) => session.set(&parse(edit)?).await.map(|()| ACKNOWLEDGEMENT.into())?,
        })
    }
}

fn json(value: &impl Serialize) -> String {
    // Every key is a string, so these always serialise.
    serde_json::to_string(value).unwrap_or_default()
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| Error::InvalidRequest(error.to_string()))
}
