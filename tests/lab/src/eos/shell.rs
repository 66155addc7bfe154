//! One visit to the command line. Every request starts unprivileged, outside any session.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::config::Line;
use super::editor::{Editor, Refusal};
use super::operational;
use super::options::Release;
use super::state::{MOST_COMPLETED, MOST_PENDING, State};
use crate::wiring::Wiring;

pub(super) enum Output {
    Nothing,
    /// It has no JSON form.
    Text(String),
    Json(Value),
}

pub(super) struct Shell<'s> {
    state: &'s mut State,
    serial: &'s str,
    wiring: &'s Wiring,
    /// What `enable` still asks for. None once it has been passed.
    challenge: Option<Option<&'s str>>,
    place: Option<(Target, Editor)>,
}

enum Target {
    Running,
    Session(String),
}

impl<'s> Shell<'s> {
    pub(super) fn new(
        state: &'s mut State,
        serial: &'s str,
        wiring: &'s Wiring,
        enable_password: Option<&'s str>,
    ) -> Self {
        Self { state, serial, wiring, challenge: Some(enable_password), place: None }
    }

    /// Runs text as if it were typed: each line is a command, and a banner reads on until `EOF`.
    pub(super) fn run(&mut self, text: &str, input: Option<&str>) -> Result<Output, Refusal> {
        let is_banner = |line: &str| line.trim_start().starts_with("banner ");
        let typed = input.filter(|_| is_banner(text)).into_iter().flat_map(str::lines);
        let (mut lines, mut output) = (text.lines().chain(typed), Output::Nothing);
        while let Some(line) = lines.next() {
            let body = is_banner(line).then(|| lines.by_ref().take_while(|it| *it != "EOF").map(str::to_owned));
            let input = body.map_or_else(|| input.into_iter().map(str::to_owned).collect(), Vec::from_iter);
            output = self.command(line, &input)?;
        }
        Ok(output)
    }

    fn command(&mut self, line: &str, input: &[String]) -> Result<Output, Refusal> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let session = match &self.place {
            Some((Target::Session(name), _)) => Some(name.clone()),
            _ => None,
        };
        let done = match (&words[..], session.as_deref()) {
            ([], _) => Ok(()),
            ([comment, ..], _) if comment.starts_with('!') => Ok(()),
            (["enable"], _) => self.enable(input),
            (["show", "version"], _) => return Ok(Output::Json(self.version())),
            ([first, ..], _) if self.challenge.is_some() => return Err(Refusal::Invalid((*first).to_owned())),
            (["show", what @ ..], session) => return self.show(what, session),
            (["configure"] | ["configure", "terminal"], _) => self.go(Some(Target::Running)),
            (["configure", "session", name], _) => {
                self.state.open(name).and_then(|()| self.go(Some(Target::Session((*name).to_owned()))))
            }
            (["configure", "session", name, step @ ..], _) => return self.finish(name, step),
            (["commit" | "abort", ..], Some(name)) => return self.finish(name, &words),
            (["rollback", "clean-config"], Some(name)) => self.state.draft(name).map(clean),
            (["write"] | ["write", "memory"] | ["copy", "running-config", "startup-config"], _) => {
                self.state.startup = self.state.running.clone();
                self.state.saves += 1;
                Ok(())
            }
            (["copy", source, target], _) => self.state.files.copy(source, target, input),
            (["delete", url], _) => self.state.files.delete(url),
            (["exit"], _) if self.place.as_mut().is_some_and(|(_, editor)| editor.exit()) => Ok(()),
            (["end" | "exit"], _) => self.go(None),
            ([first, ..], _) => return self.configure(first, line, input),
        };
        done.map(|()| Output::Nothing).map_err(Refusal::Failed)
    }

    fn enable(&mut self, input: &[String]) -> Result<(), String> {
        if self.challenge.flatten().is_some_and(|password| input != [password]) {
            return Err("Bad secret".to_owned());
        }
        self.challenge = None;
        Ok(())
    }

    fn go(&mut self, target: Option<Target>) -> Result<(), String> {
        self.place = target.map(|target| (target, Editor::default()));
        Ok(())
    }

    fn configure(&mut self, first: &str, line: &str, input: &[String]) -> Result<Output, Refusal> {
        let (target, editor) = self.place.as_mut().ok_or_else(|| Refusal::Invalid(first.to_owned()))?;
        let config = match target {
            Target::Running => &mut self.state.running,
            Target::Session(name) => self.state.draft(name).map_err(Refusal::Failed)?,
        };
        editor.run(config, line.trim(), input).map(|()| Output::Nothing)
    }

    fn finish(&mut self, name: &str, step: &[&str]) -> Result<Output, Refusal> {
        let invalid = || Refusal::Invalid(step.join(" "));
        let done = match step {
            ["abort"] => self.state.abort(name),
            ["commit"] => self.state.commit(name, None),
            ["commit", "timer", time] => self.state.commit(name, Some(duration(time).ok_or_else(invalid)?)),
            _ => return Err(invalid()),
        };
        done.and_then(|()| self.go(None)).map(|()| Output::Nothing).map_err(Refusal::Failed)
    }

    fn show(&mut self, what: &[&str], session: Option<&str>) -> Result<Output, Refusal> {
        let heading = format!("! Command: show {}\n! device: {} (vEOS-lab)\n!\n", what.join(" "), self.hostname());
        Ok(match (what, session) {
            (["running-config"] | ["running-config", "all"], _) => Output::Text(heading + &self.state.running.print()),
            (["startup-config"], _) => Output::Text(heading + &self.state.startup.print()),
            (["session-config", "named", name, "diffs"], _) => self.diffs(name)?,
            (["session-config", "diffs"], Some(name)) => self.diffs(name)?,
            (["configuration", "sessions"] | ["configuration", "sessions", "detail"], _) => {
                Output::Json(self.sessions())
            }
            (["interfaces"], _) => Output::Json(operational::interfaces(&self.state.running, self.wiring)),
            (["lldp", "neighbors", "detail"], _) => Output::Json(operational::neighbors(self.wiring)),
            (["ip", "bgp", "summary", "vrf", "all"], _) => {
                Output::Json(operational::peers(&self.state.running, self.wiring))
            }
            (["management", "security", "ssl", "certificate"], _) => Output::Json(self.state.files.certificates()),
            (["hostname"], _) => Output::Json(json!({"hostname": self.hostname(), "fqdn": self.hostname()})),
            _ => return Err(Refusal::Invalid(what.join(" "))),
        })
    }

    fn hostname(&self) -> &str {
        self.state.running.get("hostname").map_or("localhost", Line::value)
    }

    fn version(&self) -> Value {
        json!({
            "mfgName": "Arista",
            "bootupTimestamp": self.wiring.boot.as_duration().as_secs_f64(),
            "modelName": "vEOS-lab",
            "serialNumber": self.serial,
            "systemMacAddress": "00:00:5e:00:53:01",
            "version": self.state.options.release.version(),
        })
    }

    /// Only the lines that differ, each under its modes, with no hunk headers.
    fn diffs(&mut self, name: &str) -> Result<Output, Refusal> {
        let running = self.state.running.clone();
        let changes = running.changes_to(self.state.draft(name).map_err(Refusal::Failed)?, "");
        let heading = format!("--- system:/running-config\n+++ session:/{name}-session-config\n");
        Ok(Output::Text(if changes.is_empty() { changes } else { heading + &changes }))
    }

    fn sessions(&self) -> Value {
        let mut shown = json!({"maxSavedSessions": MOST_COMPLETED, "maxOpenSessions": MOST_PENDING, "sessions": {}});
        let is_old = self.state.options.release == Release::V4_31;
        for session in &self.state.sessions {
            let completed = if is_old { "completed" } else { "committed" };
            let state = if session.draft.is_some() { "pending" } else { completed };
            shown["sessions"][&session.name] =
                json!({"state": state, "commitUser": "", "description": "", "instances": {}});
        }
        let Some(timer) = &self.state.timer else { return shown };
        let left = timer.deadline.saturating_duration_since(Instant::now());
        let end = jiff::Timestamp::now().as_duration().as_secs_f64() + left.as_secs_f64();
        if is_old {
            shown["sessions"][&timer.session]["state"] = "pendingCommitTimer".into();
            shown["sessions"][&timer.session]["commitBy"] = end.into();
        } else {
            shown["commitTimerSessionName"] = timer.session.as_str().into();
            shown["commitTimerExpireTime"] = end.into();
        }
        shown
    }
}

/// Nothing is left but the ports themselves.
fn clean(config: &mut Line) {
    config.remove(|line| !line.key.strip_prefix("interface ").is_some_and(super::quirks::is_physical));
    config.inner.iter_mut().for_each(|port| port.inner.clear());
}

/// From `hh:mm:ss`.
fn duration(text: &str) -> Option<Duration> {
    let parts: Vec<u64> =
        text.split(':').map(|part| part.parse().ok().filter(|_| part.len() == 2)).collect::<Option<_>>()?;
    let [hours, minutes @ 0..60, seconds @ 0..60] = parts[..] else { return None };
    Some(Duration::from_secs((hours * 60 + minutes) * 60 + seconds)).filter(|it| !it.is_zero())
}
