//! How IOS-XE answers: passing refusals, and saving.

use linecard_sdk::Error;
use linecard_sdk::netconf::{Reply, Session};

/// What the device says, under error tags that vary, while its own processes hold the datastore.
const PASSING: [&str; 4] = ["sync is in progress", "sync in progress", "database is locked", "configuration is locked"];

/// A session whose passing refusals are reported as busy, so that the host tries again.
pub struct Iosxe<S>(pub S);

impl<S: Session> Iosxe<S> {
    /// Copies the running configuration to startup.
    pub fn save(&self) -> Result<(), Error> {
        let reply = self.rpc(r#"<save-config xmlns="http://cisco.com/yang/cisco-ia"/>"#)?;
        // A failure comes as a sentence in an ordinary reply.
        let result = Reply::parse(&reply)?.root().text_at("result");
        let failed = |result: &String| {
            let result = result.to_lowercase();
            !result.contains("success") || result.contains("unsuccess") || result.contains("not success")
        };
        result.filter(failed).map_or(Ok(()), |result| Err(classify(Error::Refused(format!("saving failed: {result}")))))
    }
}

impl<S: Session> Session for Iosxe<S> {
    fn get_config(&self, filter: &str) -> Result<String, Error> {
        self.0.get_config(filter).map_err(classify)
    }

    fn get(&self, filter: &str) -> Result<String, Error> {
        self.0.get(filter).map_err(classify)
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        self.0.edit_config(config).map_err(classify)
    }

    fn rpc(&self, operation: &str) -> Result<String, Error> {
        self.0.rpc(operation).map_err(classify)
    }
}

fn classify(error: Error) -> Error {
    match error {
        Error::Refused(text) if PASSING.iter().any(|phrase| text.to_lowercase().contains(phrase)) => Error::Busy(text),
        other => other,
    }
}
