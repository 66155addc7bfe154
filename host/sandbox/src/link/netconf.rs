//! NETCONF's requests, and how a session carries them.

use linecard_intent::Scrubber;
use linecard_transport::Error;
use linecard_transport::netconf::{BASE_NAMESPACE, Session};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NetconfRequest {
    /// Answered from the hello, one to a line. As a request it is recorded and compared like any read.
    Capabilities,
    GetConfig(String),
    Get(String),
    EditConfig(String),
    Rpc(String),
}

impl NetconfRequest {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Capabilities => "",
            Self::GetConfig(xml) | Self::Get(xml) | Self::EditConfig(xml) | Self::Rpc(xml) => xml,
        }
    }

    pub(super) fn scrubbed(&self, scrubber: &Scrubber) -> Self {
        let xml = scrubber.scrub(self.text());
        match self {
            Self::Capabilities => Self::Capabilities,
            Self::GetConfig(_) => Self::GetConfig(xml),
            Self::Get(_) => Self::Get(xml),
            Self::EditConfig(_) => Self::EditConfig(xml),
            Self::Rpc(_) => Self::Rpc(xml),
        }
    }

    pub(super) fn acknowledgement(&self) -> String {
        format!(r#"<rpc-reply xmlns="{BASE_NAMESPACE}"><ok/></rpc-reply>"#)
    }

    pub(super) async fn send(&self, session: &mut Session) -> Result<String, Error> {
        match self {
            Self::Capabilities => Ok(session.capabilities().join("\n")),
            Self::GetConfig(filter) => session.get_config(filter).await,
            Self::Get(filter) => session.get(filter).await,
            Self::EditConfig(config) => session.edit_config(config).await.map(|()| String::new()),
            Self::Rpc(operation) => session.rpc(operation).await,
        }
    }
}
