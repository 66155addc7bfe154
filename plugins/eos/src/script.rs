//! The commands that turn one configuration into another.

use crate::config::Line;
use crate::eapi::Command;
use crate::render::Draft;

#[derive(Default)]
pub(crate) struct Script {
    pub(crate) commands: Vec<Command>,
    /// Whether it depends on what else the device holds.
    pub(crate) consults_device: bool,
}

impl Script {
    /// `held` is the device's own configuration, once the table has been read from it.
    pub(crate) fn add(&mut self, old: &Draft, new: &Draft, held: Option<&Line>) {
        let held_for = |draft: &Draft| held?.inner.iter().find(|line| line.words.join(" ") == draft.text);
        // What came last rests on what came before, so it leaves first.
        for line in old.inner.iter().rev().filter(|line| new.get(&line.key).is_none()) {
            self.consults_device |= line.pruned;
            match line.undo.as_ref().filter(|_| !line.pruned || held_for(line).is_some_and(Line::is_all_read)) {
                Some(undo) => self.commands.push(undo.into()),
                None => self.change_inside(line, &Draft::default(), held_for(line)),
            }
        }
        let mut undone: Vec<&str> = Vec::new();
        for line in &new.inner {
            // Taking an account away also takes the lines that go on from its name.
            let is_gone = undone.iter().any(|key| line.key.strip_prefix(key).is_some_and(|rest| rest.starts_with(' ')));
            match old.get(&line.key).filter(|_| !is_gone) {
                Some(earlier) if is_same(earlier, line) => {}
                Some(earlier) if line.given_afresh => {
                    self.commands.extend(earlier.undo.as_ref().map(Into::into));
                    undone.push(&line.key);
                    self.give(line);
                }
                Some(earlier) if line.is_mode => self.change_inside(earlier, line, held_for(line)),
                _ => self.give(line),
            }
        }
    }

    fn give(&mut self, line: &Draft) {
        self.commands.push(Command { text: line.text.clone(), input: line.body.clone() });
        line.inner.iter().for_each(|inner| self.give(inner));
        // Inside a mode, the next command might mean something else.
        self.commands.extend(line.is_mode.then(|| "exit".into()));
    }

    fn change_inside(&mut self, old: &Draft, new: &Draft, held: Option<&Line>) {
        let count = self.commands.len();
        self.add(old, new, held);
        if self.commands.len() > count {
            self.commands.insert(count, old.text.as_str().into());
            self.commands.push("exit".into());
        }
    }
}

fn is_same(one: &Draft, other: &Draft) -> bool {
    (&one.text, &one.body, one.inner.len()) == (&other.text, &other.body, other.inner.len())
        && one.inner.iter().all(|line| other.get(&line.key).is_some_and(|other| is_same(line, other)))
}
