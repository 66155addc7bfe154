//! Configuration sessions. A device keeps five that are pending, for a day each, so none may be left behind.

use linecard_sdk::Error;
use linecard_sdk::http::Session;

use crate::eapi::{Command, Eapi, Format};

/// Tells our sessions from other people's.
const PREFIX: &str = "linecard-";

impl<S: Session> Eapi<S> {
    /// Aborts what an interrupted run left pending, and opens a session.
    pub fn begin(&self, unique: &str) -> Result<String, Error> {
        let listed = self.show("configuration sessions detail")?;
        let sessions = || listed["sessions"].as_object().into_iter().flatten();
        let timed = sessions().find(|(_, it)| it["state"] == "pendingCommitTimer").map(|(name, _)| name.as_str());
        if let Some(timed) = timed.or(listed["commitTimerSessionName"].as_str()).filter(|name| !name.is_empty()) {
            return Err(Error::Busy(format!("the commit timer of session {timed} is running")));
        }
        for (leftover, _) in sessions().filter(|(name, it)| is_ours(name) && it["state"] == "pending") {
            self.abort(leftover)?;
        }
        let name = format!("{PREFIX}{unique}");
        self.stage(&name, Vec::new()).map(|()| name)
    }

    pub(crate) fn stage(&self, session: &str, commands: Vec<Command>) -> Result<(), Error> {
        let opening = [format!("configure session {session}").into()];
        self.run(Format::Text, opening.into_iter().chain(commands).chain(["end".into()])).map(drop)
    }

    /// Puts a session into effect. Without a timer, this also confirms one that is running.
    pub fn commit(&self, session: &str, timer_seconds: Option<u32>) -> Result<(), Error> {
        let timer = timer_seconds.map(|it| format!(" timer {:02}:{:02}:{:02}", it / 3600, it / 60 % 60, it % 60));
        self.finish(session, &format!("commit{}", timer.unwrap_or_default()))
    }

    /// Discards a session, or rolls it back while its timer runs.
    pub fn abort(&self, session: &str) -> Result<(), Error> {
        self.finish(session, "abort")
    }

    fn finish(&self, session: &str, how: &str) -> Result<(), Error> {
        self.run(Format::Text, [format!("configure session {session} {how}").into()]).map(drop)
    }
}

fn is_ours(session: &str) -> bool {
    session
        .strip_prefix(PREFIX)
        .is_some_and(|unique| unique.len() == 16 && unique.chars().all(|c| c.is_ascii_hexdigit()))
}
