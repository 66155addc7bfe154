//! One NETCONF session: hello, then a reply to each request, unless a fault strikes.

use std::io;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncWrite};

use super::operations::{Answer, acknowledgement};
use super::shared::Shared;
use super::state::State;
use super::{OnCut, rules};
use crate::netconf::{BASE, BASE_1_0, BASE_1_1, Request, SessionId, Wire};
use crate::yang::Node;
use crate::{Effect, Step};

const GARBAGE: &str = "<rpc-reply %SYS-3-CPUHOG: \u{1}\u{7f} </data>";

/// A fault that has struck, and the command that a refusal would echo.
struct Strike {
    effect: Effect,
    command: String,
}

pub(super) struct Session<'a, S> {
    shared: &'a Shared,
    id: SessionId,
    wire: Wire<S>,
}

impl<'a, S: AsyncRead + AsyncWrite + Unpin> Session<'a, S> {
    pub(super) fn new(shared: &'a Shared, id: SessionId, stream: S) -> Self {
        Self { shared, id, wire: Wire::new(stream) }
    }

    /// Succeeds after `close-session`. After an error the connection is to be closed at once.
    pub(super) async fn run(&mut self) -> io::Result<()> {
        self.shared.update(|state| state.connection(self.id, |connection| connection.is_session = true));
        self.greet().await?;
        self.shared.update(|state| state.announce_session(self.id));
        while self.shared.read(|state| state.connections.get(&self.id).is_some_and(|own| own.is_session)) {
            let (shared, id) = (self.shared, self.id);
            tokio::select! {
                biased;
                () = shared.until(|state| state.has_notifications(id)) => {
                    self.notify().await?;
                    continue;
                }
                begun = self.wire.begins() => begun?,
            }
            let message = self.wire.receive().await?;
            self.thawed().await;
            self.respond(&message).await?;
        }
        Ok(())
    }

    async fn greet(&mut self) -> io::Result<()> {
        let (hello, strike) = self.shared.update(|state| (state.hello(self.id), state.strike(Step::Hello, None)));
        match strike.map(|strike| strike.effect) {
            None => self.send(&hello).await?,
            Some(Effect::Garbage) => self.wire.send(GARBAGE).await?,
            Some(Effect::Stall | Effect::StallAfter) => {
                stall(self.shared, self.id).await;
                self.send(&hello).await?;
            }
            Some(_) => return Err(io::ErrorKind::ConnectionAborted.into()),
        }
        let theirs = Node::parse(&self.wire.receive().await?).unwrap_or_default();
        let offers = |hello: &Node, base| hello.select("capabilities/*").iter().any(|offer| offer.text.trim() == base);
        let agreed = |base| offers(&hello, base) && offers(&theirs, base);
        if theirs.name != "hello" || theirs.has("session-id") || !(agreed(BASE_1_0) || agreed(BASE_1_1)) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if agreed(BASE_1_1) {
            self.wire.switch_to_chunks();
        }
        Ok(())
    }

    async fn respond(&mut self, message: &str) -> io::Result<()> {
        let rpc = match Node::parse(message) {
            Ok(rpc) => rpc,
            Err(error) => return self.reply(&Node::default(), Err(error)).await,
        };
        let request = match Request::read(&rpc) {
            Ok(request) => request,
            Err(error) => return self.reply(&rpc, Err(error)).await,
        };
        let (step, strike) = self.shared.update(|state| {
            let step = state.step(&request);
            state.count(step, message);
            (step, state.strike(step, Some(&rpc)))
        });
        let (shared, id) = (self.shared, self.id);
        let carry_out = || shared.update(|state| state.answer(id, &request));
        let answer = match strike {
            None => carry_out(),
            Some(Strike { effect, command }) => match effect {
                Effect::Refuse => Err(rules::refused_command(&command, "% Invalid input detected at '^' marker.")),
                Effect::Busy => Err(rules::syncing()),
                Effect::Ignore => Ok(acknowledgement(step)),
                Effect::Garbage => return self.wire.send(GARBAGE).await,
                Effect::Stall => {
                    stall(self.shared, self.id).await;
                    carry_out()
                }
                Effect::StallAfter => {
                    let answer = carry_out();
                    stall(self.shared, self.id).await;
                    answer
                }
                Effect::Drop => return Err(io::ErrorKind::ConnectionAborted.into()),
                Effect::DropAfter => {
                    let _unsent = carry_out();
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
            },
        };
        self.reply(&rpc, answer).await
    }

    async fn reply(&mut self, rpc: &Node, answer: Answer) -> io::Result<()> {
        let contents = answer.unwrap_or_else(|error| vec![error.into_node()]);
        let children = contents.into_iter().map(Arc::new).collect();
        // A change is announced ahead of the reply to the request that made it.
        self.notify().await?;
        self.send(&Node { attributes: rpc.attributes.clone(), children, ..Node::new(BASE, "rpc-reply") }).await
    }

    async fn notify(&mut self) -> io::Result<()> {
        self.thawed().await;
        for notification in self.shared.update(|state| state.take_notifications(self.id)) {
            self.send(&notification).await?;
        }
        Ok(())
    }

    async fn send(&mut self, message: &Node) -> io::Result<()> {
        let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        message.write("", &mut text);
        self.wire.send(&text).await
    }

    /// Waits while a cut management path keeps this session from hearing anything.
    async fn thawed(&mut self) {
        let id = self.id;
        let is_frozen = |state: &State| state.options.on_cut == OnCut::Freeze && !state.has_path();
        self.shared.until(|state| state.connections.contains_key(&id) && !is_frozen(state)).await;
    }
}

async fn stall(shared: &Shared, id: SessionId) {
    shared.update(|state| state.connection(id, |connection| connection.is_stalled = true));
    shared.until(|state| state.connections.get(&id).is_some_and(|connection| !connection.is_stalled)).await;
}

impl State {
    fn count(&mut self, step: Step, message: &str) {
        self.journal.record(step, message);
        self.counts.reads += u64::from(step == Step::Read);
        self.counts.writes += u64::from(step == Step::Edit);
    }

    fn strike(&mut self, step: Step, rpc: Option<&Node>) -> Option<Strike> {
        let subjects: Vec<&Node> = match step {
            Step::Commit | Step::Validate => self.stores.staged_payloads().iter().collect(),
            _ => rpc.into_iter().collect(),
        };
        let strike = self.faults.rules.iter_mut().filter(|rule| rule.step == step).find_map(|rule| {
            let touched = match &rule.touching {
                None => subjects.iter().find_map(|subject| subject.search("native/*", None)),
                Some(node) => {
                    let (path, text) =
                        node.split_once('=').map_or((node.as_str(), None), |(path, text)| (path, Some(text)));
                    Some(subjects.iter().find_map(|subject| subject.search(path, text))?)
                }
            };
            let command = touched.map(rules::as_command).unwrap_or_default();
            rule.strikes().then_some(Strike { effect: rule.effect, command })
        });
        strike.inspect(|_| *self.counts.struck.entry(step).or_default() += 1)
    }
}
