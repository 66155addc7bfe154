//! Configuration mode: carries out one command after another on a configuration.

use super::config::Line;
use super::grammar::{self, Command, Mode, Verb};
use super::quirks;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    /// No mode knows the command.
    #[error("Invalid input (at '{0}')")]
    Invalid(String),
    #[error("{0}")]
    Failed(String),
}

/// The modes that have been entered, outermost first.
#[derive(Default)]
pub(super) struct Editor(Vec<(String, Mode)>);

impl Editor {
    /// Leaves the innermost mode, if there is one.
    pub(super) fn exit(&mut self) -> bool {
        self.0.pop().is_some()
    }

    /// A command that the present mode does not know is tried in those around it, and leaves the inner ones.
    pub(super) fn run(&mut self, config: &mut Line, text: &str, input: &[String]) -> Result<(), Refusal> {
        let modes = std::iter::once(grammar::top()).chain(self.0.iter().map(|(_, mode)| *mode));
        let modes: Vec<Mode> = modes.collect();
        let text = quirks::respell(text);
        let understood =
            modes.iter().enumerate().rev().find_map(|(at, it)| Some((at, grammar::understand(it, &text)?)));
        let invalid = || Refusal::Invalid(text.split_whitespace().next().unwrap_or_default().to_owned());
        let (depth, mut command) = understood.ok_or_else(invalid)?;
        self.0.truncate(depth);

        if let Some(implied) = quirks::implied(&command).and_then(|it| grammar::understand(grammar::top(), &it)) {
            config.put(Line::of(&implied), false);
        }
        let mode = self.0.iter().try_fold(config, |mode, (key, _)| mode.get_mut(key));
        let mode = mode.ok_or_else(|| Refusal::Failed("The mode no longer exists".to_owned()))?;
        quirks::prepare(mode, &mut command).map_err(Refusal::Failed)?;
        if command.verb == Verb::Set && !command.rule.inner.is_empty() {
            self.0.push((command.key.clone(), &command.rule.inner));
        }
        let key = command.key.clone();
        store(mode, command)?;
        if let Some(banner) = mode.get_mut(&key).filter(|_| key.starts_with("banner ")) {
            banner.inner = input.iter().map(|line| Line::verbatim(line)).collect();
        }
        Ok(())
    }
}

fn store(mode: &mut Line, mut command: Command) -> Result<(), Refusal> {
    let rule = command.rule;
    for omitted in rule.arguments("omits") {
        if let Some(rest) = format!("{} ", command.value).strip_prefix(&format!("{omitted} ")) {
            command.value = rest.trim_end().to_owned();
        }
    }
    let is_kept = match command.verb {
        Verb::Set => !rule.is("on") && !rule.arguments("hides").any(|hidden| hidden == command.value),
        Verb::No => rule.is("on") || rule.is("both"),
        Verb::Default => false,
    };
    let line = Line::of(&command);
    if !is_kept {
        mode.remove(|held| held.key == line.key);
    } else if let Some(held) = mode.get(&line.key).filter(|held| rule.is("once") && held.text != line.text) {
        return Err(Refusal::Failed(format!("'{}' must be removed first", held.text)));
    } else {
        mode.put(line, rule.is("listed"));
    }
    Ok(())
}
