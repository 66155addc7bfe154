//! From a document in the shape of intent to the objects that a device holds for it.

use std::collections::BTreeMap;

use linecard_sdk::kind::Vlans;
use linecard_sdk::{Path as Trail, Step, Value};

use crate::strict;
use crate::table::{Companion, Form, Implied, List, Path, Row, Scope, Spelling, Variable, member};

/// What tells an object from its siblings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) class: &'static str,
    pub(crate) naming: Vec<(&'static str, String)>,
}

/// An object as a table would have it.
#[derive(Default)]
pub(crate) struct Draft<'t> {
    pub(crate) settings: BTreeMap<&'static str, Setting<'t>>,
    /// By property: the row of each word that is asked for, and whether the word is in the list.
    pub(crate) flags: BTreeMap<&'static str, BTreeMap<&'static str, (&'t Row, bool)>>,
    pub(crate) children: BTreeMap<Name, Draft<'t>>,
    /// It may be deleted. Other objects only lead somewhere, and may hold what others configured.
    pub(crate) owned: bool,
    /// It may be deleted unless it holds something more.
    pub(crate) pruned: bool,
    /// It is replaced when anything in it changes.
    pub(crate) whole: bool,
    /// It is the entry of a list, or lies on the way to one or inside one. The others rest on such objects.
    pub(crate) basic: bool,
}

pub(crate) struct Setting<'t> {
    pub(crate) value: String,
    pub(crate) source: Source,
    pub(crate) with: &'t [Companion],
    /// It is sent even if it did not change.
    pub(crate) resent: bool,
    pub(crate) permanent: bool,
    /// It says what its absence would.
    pub(crate) at_default: bool,
    /// For a secret, the leaf that it is.
    pub(crate) secret: Option<Trail>,
}

/// The weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Initial,
    Implied,
    Intent,
}

#[derive(Default)]
pub(crate) struct Rendering<'t> {
    pub(crate) system: Draft<'t>,
    /// Each member that could not be written, with its value and the reason.
    pub(crate) unplaced: Vec<(Trail, Value, String)>,
    /// The members that stay on a device when what they rest on goes.
    pub(crate) permanent: Vec<(Trail, Value)>,
}

pub(crate) fn render<'t>(scope: &'t Scope, config: &Value, resend: &[Trail]) -> Rendering<'t> {
    let mut renderer = Renderer { rendering: Rendering::default(), resend };
    renderer.object(&Frame { scope, object: config, outer: None, at: Vec::new(), trail: Trail::new() });
    renderer.rendering
}

/// An object of the document, and those around it.
struct Frame<'t, 'a> {
    scope: &'t Scope,
    object: &'a Value,
    outer: Option<&'a Frame<'t, 'a>>,
    /// The way from `sys` to the object that stands for it.
    at: Vec<Name>,
    trail: Trail,
}

impl Frame<'_, '_> {
    fn spell(&self, variable: &Variable, own: Option<&str>) -> Option<String> {
        if variable.name.is_empty() {
            return own.map(str::to_owned);
        }
        let frame = std::iter::successors(Some(self), |frame| frame.outer).nth(variable.ups)?;
        let filler = || frame.scope.key(variable.name)?.marks.filler.map(str::to_owned);
        let value = member(frame.object, variable.name).zip(frame.scope.codec_of(variable.name));
        value.map(|(value, codec)| codec.write(value)).or_else(filler)
    }

    fn trail_to(&self, name: &str) -> Trail {
        self.trail.iter().cloned().chain(name.split('.').map(Step::member)).collect()
    }

    fn lacks_for(&self, path: &Path, ups: usize) -> Option<String> {
        self.scope.needed_for(path, ups).find(|name| member(self.object, name).is_none()).map(needs)
    }
}

fn needs(name: &str) -> String {
    format!("needs {name} as well")
}

struct Renderer<'t, 'r> {
    rendering: Rendering<'t>,
    resend: &'r [Trail],
}

impl<'t> Renderer<'t, '_> {
    fn object(&mut self, frame: &Frame<'t, '_>) {
        for row in &frame.scope.rows {
            let Some(value) = member(frame.object, row.name) else { continue };
            match frame.lacks_for(&row.path, 0).map_or_else(|| self.row(row, value, frame), Err) {
                Ok(()) if row.marks.permanent => {
                    self.rendering.permanent.push((frame.trail_to(row.name), value.clone()))
                }
                Ok(()) => {}
                Err(why) => self.rendering.unplaced.push((frame.trail_to(row.name), value.clone(), why)),
            }
        }
        for variants in frame.scope.lists.chunk_by(|list, next| list.name == next.name) {
            let entries = variants.first().and_then(|list| member(frame.object, list.name)?.as_array());
            entries.into_iter().flatten().for_each(|entry| self.entry(variants, entry, frame));
        }
        for implied in frame.scope.implied.iter().filter(|it| it.holds(|name| member(frame.object, name))) {
            self.implied(implied, frame);
        }
    }

    fn row(&mut self, row: &'t Row, value: &Value, frame: &Frame<'t, '_>) -> Result<(), String> {
        let items: Vec<String> = match (value, &row.form) {
            (Value::Array(items), _) => items.iter().map(|item| row.codec.write(item)).collect(),
            (_, Form::Each) if row.codec.spelling == Spelling::Vlans => {
                Vlans::from_value(value).unwrap_or_default().ids().map(|id| id.to_string()).collect()
            }
            _ => vec![row.codec.write(value)],
        };
        let settings: Vec<(&'static str, String)> = match &row.form {
            Form::Named | Form::Each => return items.iter().try_for_each(|it| self.own(&row.path, frame, Some(it))),
            Form::Exists(more) => {
                let mut paths = [&row.path].into_iter().chain(more).filter(|_| *value == true);
                return paths.try_for_each(|path| self.own(path, frame, None));
            }
            Form::Flag { property, word, inverted } => {
                let flags = self.follow(&row.path, frame, None)?.0.flags.entry(property).or_default();
                flags.insert(word, (row, (*value == true) != *inverted));
                return Ok(());
            }
            Form::Property(name, template) => {
                let text = template.fill(|it| frame.spell(it, items.first().map(String::as_str)));
                vec![(name, text.map_err(|it| needs(it.name))?)]
            }
            Form::Words(name) => vec![(name, items.join(","))],
            Form::Spread(names) if items.len() > names.len() => return Err(format!("may have {} items", names.len())),
            Form::Spread(names) => names.iter().copied().zip(items).collect(),
            Form::Bits(names) => {
                items.iter().filter_map(|bit| Some((*names.get(bit.parse::<usize>().ok()?)?, "true".into()))).collect()
            }
        };
        let resent = !self.resend.is_empty() && self.resend.contains(&frame.trail_to(row.name));
        let (draft, _) = self.follow(&row.path, frame, None)?;
        settings.into_iter().try_for_each(|(name, text)| {
            let setting = Setting {
                with: &row.marks.with,
                resent,
                permanent: row.marks.permanent,
                at_default: row.default().as_ref() == Some(value),
                secret: row.marks.secret.then(|| frame.trail_to(row.name)),
                ..Setting::new(text, Source::Intent)
            };
            draft.set(name, setting)
        })
    }

    fn own(&mut self, path: &Path, frame: &Frame<'t, '_>, own: Option<&str>) -> Result<(), String> {
        self.follow(path, frame, own).map(|(draft, _)| draft.owned = true)
    }

    fn entry(&mut self, variants: &'t [List], entry: &Value, outer: &Frame<'t, '_>) {
        let has_keys =
            |list: &&List| list.scope.keys.iter().all(|key| !key.marks.optional || entry.get(key.name).is_some());
        let Some(list) = variants.iter().find(has_keys).or(variants.first()) else { return };
        let mut trail = outer.trail_to(list.name);
        let keys = variants.iter().flat_map(|list| &list.scope.keys).map(|key| key.name);
        let step = trail.pop().map(|step| Step::entry(step.name, keys, entry));
        trail.extend(step);
        let mut frame = Frame { scope: &list.scope, object: entry, outer: Some(outer), at: outer.at.clone(), trail };
        let stranger = stranger_in(&list.scope, entry).filter(|_| variants.len() > 1);
        match outer.lacks_for(&list.path, 1).or(stranger).map_or_else(|| self.entry_object(list, &frame), Err) {
            Ok(at) => {
                frame.at = at;
                self.object(&frame);
            }
            Err(why) => self.rendering.unplaced.push((frame.trail, Value::Null, why)),
        }
    }

    fn entry_object(&mut self, list: &List, frame: &Frame<'t, '_>) -> Result<Vec<Name>, String> {
        if list.marks.holder {
            return Ok(Vec::new());
        }
        let (draft, at) = self.follow(&list.path, frame, None)?;
        draft.owned |= !list.marks.permanent;
        draft.whole |= list.marks.whole;
        // A subinterface's path starts anew, and still its addresses rest on it.
        draft.basic |= list.name == "subinterfaces";
        Ok(at)
    }

    fn implied(&mut self, implied: &'t Implied, frame: &Frame<'t, '_>) {
        // What a whole family implies waits for something else in it.
        if frame.outer.is_none() && self.rendering.system.children.is_empty() {
            return;
        }
        let resent = implied.initial && self.resend.contains(&frame.trail_to(strict::MARK));
        let source = if implied.initial { Source::Initial } else { Source::Implied };
        let Ok((draft, _)) = self.follow(&implied.path, frame, None) else { return };
        for (name, template) in &implied.values {
            let is_open = draft.settings.get(name).is_none_or(|it| it.source <= source);
            if let Some(value) = template.fill(|it| frame.spell(it, None)).ok().filter(|_| is_open) {
                draft
                    .settings
                    .insert(name, Setting { with: &implied.marks.with, resent, ..Setting::new(value, source) });
            }
        }
    }

    /// Adds the objects of a path. Gives the last, and the way to it.
    fn follow(
        &mut self,
        path: &Path,
        frame: &Frame<'t, '_>,
        own: Option<&str>,
    ) -> Result<(&mut Draft<'t>, Vec<Name>), String> {
        let fill = |properties: &[(&'static str, crate::table::Template)]| {
            let filled = properties.iter().map(|(name, it)| Ok((*name, it.fill(|it| frame.spell(it, own))?)));
            filled.collect::<Result<Vec<_>, &Variable>>().map_err(|variable| needs(variable.name))
        };
        let segments = path.segments.iter().map(|it| Ok((it, fill(&it.naming)?, fill(&it.fixed)?)));
        let segments = segments.collect::<Result<Vec<_>, String>>()?;
        let mut at = if path.absolute { Vec::new() } else { frame.at.clone() };
        let mut draft =
            at.iter().fold(&mut self.rendering.system, |it, name| it.children.entry(name.clone()).or_default());
        let basic = !path.absolute && (at.is_empty() || draft.basic);
        for (segment, naming, fixed) in segments {
            let name = Name { class: segment.class, naming };
            at.push(name.clone());
            draft = draft.children.entry(name).or_default();
            draft.pruned |= segment.pruned;
            draft.basic |= basic;
            fixed.into_iter().try_for_each(|(name, value)| draft.set(name, Setting::new(value, Source::Intent)))?;
        }
        Ok((draft, at))
    }
}

/// A member of an entry that its kind of object has no place for.
fn stranger_in(scope: &Scope, entry: &Value) -> Option<String> {
    let names = || scope.rows.iter().map(|row| row.name).chain(scope.lists.iter().map(|list| list.name));
    let is_known = |name: &&String| scope.key(name).is_some() || names().any(|it| it.split('.').next() == Some(name));
    let stranger = entry.as_object()?.keys().find(|name| !is_known(name))?;
    Some(format!("cannot have both {stranger} and {}", scope.keys.first()?.name))
}

impl Setting<'_> {
    fn new(value: String, source: Source) -> Self {
        Self { value, source, with: &[], resent: false, permanent: false, at_default: false, secret: None }
    }
}

impl<'t> Draft<'t> {
    fn set(&mut self, name: &'static str, setting: Setting<'t>) -> Result<(), String> {
        match self.settings.get(name) {
            Some(other) if other.source == Source::Intent && other.value != setting.value => {
                Err(format!("contradicts another key that sets the device's {name}"))
            }
            _ => {
                self.settings.insert(name, setting);
                Ok(())
            }
        }
    }
}
