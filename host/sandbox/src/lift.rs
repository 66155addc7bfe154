//! A provider's results, checked and turned into the host's values.
//!
//! Prose is scrubbed here. Documents, paths and facts are data that must go back to the provider
//! unchanged, so whoever shows them hides their secrets.

use linecard_intent::common::{Lowered, Refusal};
use linecard_intent::{Change, Impact, Key, Path, Scrubber, State, Step, Unmodelled};
use serde_json::Value;

use crate::bindings::{config, lowering, types as wit};
use crate::document::Allowance;
use crate::text::{presentable, printable};
use crate::{Budget, CallError, Facts, ProviderError, StopReason, Verdict};

const MAX_PATH_STEPS: usize = 100;
const MAX_FACT_CHARS: usize = 128;

/// Reads the result of one call.
pub(crate) struct Lifter<'a> {
    scrubber: &'a Scrubber,
    allowance: Allowance,
}

impl<'a> Lifter<'a> {
    pub(crate) fn new(scrubber: &'a Scrubber, budget: &Budget) -> Self {
        Self { scrubber, allowance: Allowance::new(budget.memory_bytes) }
    }

    pub(crate) fn result<T>(&self, result: Result<T, wit::Error>) -> Result<T, CallError> {
        result.or_else(|error| Err(self.error(error)?.into()))
    }

    /// The answers to a call about several families, which has one for each that was asked about.
    pub(crate) fn each<T, U>(
        &mut self,
        asked: usize,
        answers: Vec<Result<T, wit::Error>>,
        lift: impl Fn(&mut Self, T) -> Result<U, StopReason>,
    ) -> Result<Vec<Result<U, ProviderError>>, StopReason> {
        if answers.len() != asked {
            return Err(StopReason::BadResult(format!("it gave {} answers for {asked} families", answers.len())));
        }
        let answer = |answer| match answer {
            Ok(value) => lift(self, value).map(Ok),
            Err(error) => self.error(error).map(Err),
        };
        answers.into_iter().map(answer).collect()
    }

    pub(crate) fn document(&mut self, text: &str) -> Result<Value, StopReason> {
        self.allowance.parse(text)
    }

    pub(crate) fn facts(&mut self, facts: wit::Facts) -> Result<Facts, StopReason> {
        let fact = |fact: Option<String>| fact.map(|text| printable(&text).chars().take(MAX_FACT_CHARS).collect());
        let details = self.document(&facts.details)?.into();
        Ok(Facts { release: fact(facts.release), model: fact(facts.model), serial: fact(facts.serial), details })
    }

    pub(crate) fn state(&mut self, state: wit::State) -> Result<State, StopReason> {
        let config = self.document(&state.config)?;
        let unmodelled = state
            .unmodelled
            .into_iter()
            .map(|unmodelled| Ok(Unmodelled { within: path(unmodelled.within)?, name: self.prose(&unmodelled.name) }));
        Ok(State { config, unmodelled: unmodelled.collect::<Result<_, StopReason>>()? })
    }

    pub(crate) fn verdict(&mut self, verdict: config::Verdict) -> Result<Verdict, StopReason> {
        Ok(Verdict { state: self.state(verdict.state)?, remaining: self.changes(verdict.remaining)? })
    }

    pub(crate) fn lowerings(
        &mut self,
        asked: usize,
        answers: Vec<Result<lowering::Lowered, Vec<lowering::Refusal>>>,
    ) -> Result<Vec<Result<Lowered, Vec<Refusal>>>, StopReason> {
        if answers.len() != asked {
            return Err(StopReason::BadResult(format!("it gave {} answers for {asked} fragments", answers.len())));
        }
        answers.into_iter().map(|answer| self.lowering(answer)).collect()
    }

    fn lowering(
        &mut self,
        answer: Result<lowering::Lowered, Vec<lowering::Refusal>>,
    ) -> Result<Result<Lowered, Vec<Refusal>>, StopReason> {
        match answer {
            Ok(lowering::Lowered { families, origins }) => match self.document(&families)? {
                Value::Object(families) => Ok(Ok(Lowered {
                    families,
                    origins: origins.into_iter().map(|it| (it.native, it.common)).collect(),
                })),
                _ => Err(StopReason::BadResult("the lowered families are not an object".into())),
            },
            // It would read as a fragment that asks for nothing, and that removes configuration.
            Err(refusals) if refusals.is_empty() => Err(StopReason::BadResult("it refused and gave no reason".into())),
            Err(refusals) => {
                let refusal = |it: lowering::Refusal| Refusal {
                    pointer: it.common,
                    message: self.prose(&it.message),
                    awaits: it.awaits,
                };
                Ok(Err(refusals.into_iter().map(refusal).collect()))
            }
        }
    }

    pub(crate) fn changes(&mut self, changes: Vec<wit::Change>) -> Result<Vec<Change>, StopReason> {
        changes.into_iter().map(|change| self.change(change)).collect()
    }

    fn change(&mut self, change: wit::Change) -> Result<Change, StopReason> {
        Ok(Change {
            path: path(change.path)?,
            before: change.before.map(|text| self.document(&text)).transpose()?,
            after: change.after.map(|text| self.document(&text)).transpose()?,
            impact: match change.impact {
                wit::Impact::Routine => Impact::Routine,
                wit::Impact::Disruptive => Impact::Disruptive,
                wit::Impact::Lockout => Impact::Lockout,
            },
            note: change.note.map(|note| self.prose(&note)),
        })
    }

    fn error(&self, error: wit::Error) -> Result<ProviderError, StopReason> {
        Ok(match error {
            wit::Error::InvalidIntent(invalid) => {
                ProviderError::InvalidIntent { path: path(invalid.path)?, message: self.prose(&invalid.message) }
            }
            wit::Error::Unsupported(text) => ProviderError::Unsupported(self.prose(&text)),
            wit::Error::Refused(text) => ProviderError::Refused(self.prose(&text)),
            wit::Error::Busy(text) => ProviderError::Busy(self.prose(&text)),
            wit::Error::Unreachable(text) => ProviderError::Unreachable(self.prose(&text)),
            wit::Error::Failed(text) => ProviderError::Failed(self.prose(&text)),
        })
    }

    fn prose(&self, text: &str) -> String {
        presentable(self.scrubber, text)
    }
}

fn path(steps: wit::Path) -> Result<Path, StopReason> {
    if steps.len() > MAX_PATH_STEPS {
        return Err(StopReason::BadResult(format!("a path has more than {MAX_PATH_STEPS} steps")));
    }
    let key = |key: wit::Key| match key.value {
        wit::KeyValue::Text(text) => (key.name.into(), Key::Text(text.into())),
        wit::KeyValue::Number(number) => (key.name.into(), Key::Number(number)),
    };
    let step = |step: wit::Step| Step { name: step.name.into(), keys: step.keys.into_iter().map(key).collect() };
    Ok(Path(steps.into_iter().map(step).collect()))
}
