//! Ways to make a device fail. The library and the `fault` subcommand take the same ones.

use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Serialize, Subcommand)]
pub enum Fault {
    /// Misbehave at a step
    At(Rule),
    /// Let the requests that are stalled go on
    Release,
    /// Have another session lock the running configuration
    HoldLock,
    /// Have the device's own process hold the lock for a while after each write
    LockAfterWrite { millis: u32 },
    /// Answer "Sync is in progress" for a while after each edit by hand
    SlowSync { millis: u32 },
    /// Have another session leave an edit in the candidate
    ForeignEdit {
        /// The payload itself, not a file
        payload: String,
    },
    /// Refuse every password and key
    RejectLogins,
    /// End the sessions that are open
    DropSessions,
    /// End every session and take no new ones; the configuration is kept
    Unplug,
    /// Like `unplug`, and lose what was not saved
    PowerOff,
    /// Come back after `power-off` or `unplug`
    PowerOn,
    /// Present a new host key or certificate to new connections
    ChangeHostKey,
    /// Report another serial number
    ChangeSerial { serial: String },
    /// Let the rollback timer run out now
    ExpireTimer,
    /// Let the login tokens that were handed out run out now
    ExpireTokens,
    /// Take a port's link or a BGP session down
    Down {
        /// The port as the device names it, or the peer's address
        name: String,
    },
    /// Have LLDP hear a neighbour on a port
    Neighbor { port: String, system: String, remote_port: String },
    /// End every fault. A changed host key or serial number stays, and so do neighbours
    Clear,
}

#[derive(Args, Clone, Debug, Deserialize, Serialize)]
pub struct Rule {
    pub step: Step,
    pub effect: Effect,
    /// Only when the request, or the edits that it commits, hold this node: the end of a path of local names, with
    /// a value if wanted, such as `banner` or `vlan-list/id=20`
    #[arg(long, value_name = "NODE")]
    pub touching: Option<String>,
    /// Let this many pass first
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    pub skip: u32,
    /// Stop after this many, and not only at `clear`
    #[arg(long, value_name = "COUNT")]
    pub times: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
pub enum Step {
    /// The device's greeting after login, or the login itself where that is a request
    Hello,
    Read,
    Lock,
    Edit,
    Validate,
    /// A commit, with or without a timer
    Commit,
    /// The commit that stops a timer
    Confirm,
    Cancel,
    Discard,
    Unlock,
    Save,
    Close,
    /// Any request not named above
    Other,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize, ValueEnum)]
pub enum Effect {
    /// Answer as when the device's command parser refuses a line, and echo the node
    Refuse,
    /// Answer that the device is busy, as with "Sync is in progress"
    Busy,
    /// Acknowledge, and do nothing
    Ignore,
    /// Answer with something that cannot be parsed, and do nothing
    Garbage,
    /// Wait for `release`, then carry on
    Stall,
    /// Carry it out, and keep the answer until `release`
    StallAfter,
    /// Close the connection, and do nothing
    Drop,
    /// Carry it out, and close the connection without an answer
    DropAfter,
}

impl Rule {
    pub fn new(step: Step, effect: Effect) -> Self {
        Self { step, effect, touching: None, skip: 0, times: None }
    }

    #[must_use]
    pub fn touching(self, node: &str) -> Self {
        Self { touching: Some(node.to_owned()), ..self }
    }

    #[must_use]
    pub fn skip(self, skip: u32) -> Self {
        Self { skip, ..self }
    }

    #[must_use]
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Counts one request that the rule is about, and says whether it strikes.
    pub(crate) fn strikes(&mut self) -> bool {
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        let spent = self.times == Some(0);
        self.times = self.times.map(|times| times.saturating_sub(1));
        !spent
    }
}
