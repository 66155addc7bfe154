//! One example's session with a device, as a file that can be committed.

use linecard_engine::{Endpoint, Login, Tape};
use linecard_intent::Scrubber;
use linecard_sandbox::{Abilities, Divergence, Recorder, Replay};
use linecard_transport::netconf::{Credential, Deadlines, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bench::{Seed, first_name};
use crate::secrets::{Secrets, StandIns};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recording {
    /// All that was random in the run comes from it.
    #[serde(with = "seed_in_hex")]
    seed: Seed,
    address: String,
    username: String,
    atomic: bool,
    rollback_timer: bool,
    session: Value,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("this is not a recording: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Session(#[from] linecard_sandbox::RecordingError),
}

impl Recording {
    pub fn parse(json: &[u8]) -> Result<Self, RecordingError> {
        Ok(serde_json::from_slice(json)?)
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!(self))
    }

    pub(crate) fn new(
        recorder: &Recorder,
        seed: Seed,
        (username, Endpoint { address, abilities }): (&str, Endpoint),
        example: &Secrets,
        device: &Secrets,
    ) -> Self {
        let stand_ins = StandIns::new(example, device);
        let [username, session] = [json!(username), json!(recorder.finish(&Scrubber::default()))].map(|mut value| {
            stand_ins.hide(&mut value);
            value
        });
        let (username, Abilities { atomic, rollback_timer }) =
            (username.as_str().unwrap_or_default().into(), abilities);
        Self { seed, address, username, atomic, rollback_timer, session }
    }

    pub(crate) fn play(&self, example: &Secrets) -> Result<(Replay, Tape), RecordingError> {
        let mut session = self.session.clone();
        StandIns::new(example, &Secrets::new()).restore(&mut session);
        let session = linecard_sandbox::Recording::parse(session.to_string().as_bytes())?;
        let replay = Replay::new(session, Scrubber::default());
        let abilities = Abilities { atomic: self.atomic, rollback_timer: self.rollback_timer };
        let endpoint = Endpoint { address: self.address.clone(), abilities };
        Ok((replay.clone(), Tape::playing(replay, endpoint, first_name(self.seed))))
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed
    }

    /// An engine that plays a tape takes only the name from this, whatever the transport was.
    pub(crate) fn login(&self) -> Login {
        Login::Netconf(Target {
            address: String::new(),
            port: 0,
            username: self.username.clone(),
            credential: Credential::Password(String::new()),
            host_key: None,
            legacy_algorithms: false,
            deadlines: Deadlines::default(),
        })
    }
}

/// A request that the recording does not have fails, and takes the trial with it.
pub(crate) fn is_cause(divergence: &Divergence) -> bool {
    !matches!(divergence, Divergence::Missing { .. })
}

mod seed_in_hex {
    use hex::FromHex;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Seed;

    pub(super) fn serialize<S: Serializer>(seed: &Seed, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(seed))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Seed, D::Error> {
        Seed::from_hex(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
