//! The commands that turn one configuration into another.

use linecard_sdk::Error;

use crate::config::Line;
use crate::eapi::Command;
use crate::render::Draft;

#[derive(Default)]
pub(crate) struct Script {
    pub(crate) commands: Vec<Command>,
}

impl Script {
    /// `held` is the same mode on the device, once the table has been read from it.
    pub(crate) fn add(&mut self, old: &Draft, new: &Draft, held: &Line) -> Result<(), Error> {
        // What came last rests on what came before, so it leaves first.
        for line in old.inner.iter().rev().filter(|line| new.get(&line.key).is_none()) {
            let is_made_anew = line.is_mode && !line.is_whole && new.inner.iter().any(|it| it.entry == line.entry);
            spare(twin(held, line).filter(|_| is_made_anew && line.entry.is_some()).into_iter())?;
            match line.undo.as_ref().filter(|_| !line.pruned || twin(held, line).is_some_and(Line::is_all_read)) {
                Some(undo) => self.commands.push(undo.into()),
                None => self.change_inside(line, &Draft::default(), held)?,
            }
        }
        let mut undone: Vec<&str> = Vec::new();
        for line in &new.inner {
            // Taking an account away also takes the lines that go on from its name.
            let is_gone = undone.iter().any(|key| line.key.strip_prefix(key).is_some_and(|rest| rest.starts_with(' ')));
            match old.get(&line.key).filter(|_| !is_gone) {
                Some(earlier) if is_same(earlier, line) => {}
                Some(earlier) if line.is_mode && earlier.text == line.text && !line.is_whole => {
                    self.change_inside(earlier, line, held)?;
                }
                Some(earlier) if line.given_afresh || line.is_mode => {
                    spare(held.starting_with(&line.key).filter(|it| !line.is_whole && !it.is_all_read()))?;
                    self.commands.extend(earlier.undo.as_ref().map(Into::into));
                    undone.push(&line.key);
                    self.give(line, &Line::default())?;
                }
                _ => self.give(line, held)?,
            }
        }
        Ok(())
    }

    fn give(&mut self, line: &Draft, held: &Line) -> Result<(), Error> {
        spare(held.starting_with(&line.key).filter(|it| it.is_strange.get()))?;
        self.commands.push(Command { text: line.text.clone(), input: line.body.clone() });
        line.inner.iter().try_for_each(|inner| self.give(inner, twin(held, line).unwrap_or(&Line::default())))?;
        // Inside a mode, the next command might mean something else.
        self.commands.extend(line.is_mode.then(|| "exit".into()));
        Ok(())
    }

    fn change_inside(&mut self, old: &Draft, new: &Draft, held: &Line) -> Result<(), Error> {
        let count = self.commands.len();
        self.add(old, new, twin(held, old).unwrap_or(&Line::default()))?;
        if self.commands.len() > count {
            self.commands.insert(count, old.text.as_str().into());
            self.commands.push("exit".into());
        }
        Ok(())
    }
}

fn twin<'l>(held: &'l Line, draft: &Draft) -> Option<&'l Line> {
    held.inner.iter().find(|line| line.words.iter().eq(draft.text.split_whitespace()))
}

/// Refuses to write over lines that could not be put back.
fn spare<'l>(at_risk: impl Iterator<Item = &'l Line>) -> Result<(), Error> {
    let mut names = Vec::new();
    at_risk.for_each(|line| line.add_unread("", &mut names));
    if names.is_empty() {
        return Ok(());
    }
    let names = names.join("`, `");
    Err(Error::Unsupported(format!(
        "the device has `{names}` in a form that no key models, and this change would lose it"
    )))
}

fn is_same(one: &Draft, other: &Draft) -> bool {
    (&one.text, &one.body, one.inner.len()) == (&other.text, &other.body, other.inner.len())
        && one.inner.iter().all(|line| other.get(&line.key).is_some_and(|other| is_same(line, other)))
}
