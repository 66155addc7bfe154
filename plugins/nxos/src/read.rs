//! From a device's objects to a document in the shape of intent.

use std::collections::BTreeMap;

use linecard_sdk::kind::Vlans;
use linecard_sdk::serde_json::Map;
use linecard_sdk::{State, Step, Unmodelled, Value};

use crate::object::{Object, unbracketed};
use crate::table::{Codec, Companion, Form, List, Path, Piece, Row, Scope, Segment, Spelling, Template, Variable};

/// Properties of an entry that are kept for keys elsewhere.
const BOOKKEEPING: [&str; 2] = ["pcMode", "userCfgdFlags"];

type Members = BTreeMap<&'static str, Value>;

pub(crate) fn read(scope: &Scope, system: &Object, name_unmodelled: bool) -> State {
    let mut reader = Reader { system, frames: Vec::new(), unmodelled: name_unmodelled.then(Vec::new) };
    let [mut config, defaults] = reader.object(Frame::new(scope, Members::new()), system);
    if !defaults.is_empty() {
        config.insert(State::DEFAULTS.into(), defaults.into());
    }
    State { config: config.into(), unmodelled: reader.unmodelled.unwrap_or_default() }
}

/// What no table has accounted for, of those that have read `system`.
pub(crate) fn unread(system: &Object) -> Vec<String> {
    let mut names = Vec::new();
    add_unread(system, "", &mut names);
    names.sort_unstable();
    names.dedup();
    names
}

/// An object of the document that is being filled.
struct Frame<'t> {
    scope: &'t Scope,
    configured: Members,
    defaults: Members,
    /// The steps to it from the frame around it.
    steps: Vec<Step>,
}

impl<'t> Frame<'t> {
    fn new(scope: &'t Scope, keys: Members) -> Self {
        Self { scope, defaults: keys.clone(), configured: keys, steps: Vec::new() }
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.configured.get(name).or(self.defaults.get(name))
    }
}

/// An object at a path, with the values that its name gave to members.
type Found<'o> = (&'o Object, Members);

struct Reader<'t, 'o> {
    system: &'o Object,
    /// The outermost first.
    frames: Vec<Frame<'t>>,
    unmodelled: Option<Vec<Unmodelled>>,
}

impl<'t, 'o> Reader<'t, 'o> {
    /// Gives what is configured, and the device's defaults for the rest.
    fn object(&mut self, frame: Frame<'t>, at: &'o Object) -> [Map<String, Value>; 2] {
        let scope = frame.scope;
        self.frames.push(frame);
        // Rows that share a path follow one another.
        for rows in scope.rows.chunk_by(|row, next| row.path.text == next.path.text) {
            let Some(first) = rows.first() else { continue };
            let found = self.find(&first.path, at, Some(&first.codec));
            rows.iter().for_each(|row| self.row(row, &found, at));
        }
        self.hide_implied(scope, at);
        scope.lists.iter().for_each(|list| self.entries(list, at));
        self.frames.pop().map(|frame| [frame.configured, frame.defaults].map(nested)).unwrap_or_default()
    }

    fn row(&mut self, row: &Row, found: &[Found<'o>], at: &'o Object) {
        let Some((object, _)) = found.first() else { return };
        for Companion::Value(property, _) | Companion::Word(property, _) in &row.marks.with {
            object.property(property);
        }
        let names = found.iter().filter_map(|(_, members)| members.get("").cloned());
        let set = |name: &&str| object.property(name).filter(|it| it.is_set).map(|it| it.value.as_str());
        let (value, is_set) = match &row.form {
            Form::Property(name, template) => {
                let Some(property) = object.property(name) else { return };
                let mut members = Members::new();
                self.unify(template, &property.value, Some(&row.codec), &mut members);
                (members.remove(""), property.is_set)
            }
            Form::Flag { property, word, inverted } => {
                let value = object.value(property).map(|words| words.split(',').any(|it| it == *word) != *inverted);
                (value.map(Value::from).filter(|value| Some(value) != row.default().as_ref()), true)
            }
            Form::Words(name) => {
                let Some(property) = object.property(name) else { return };
                (list_of(property.value.split(',').filter_map(|word| row.codec.read(word))), property.is_set)
            }
            Form::Spread(names) => (list_of(names.iter().filter_map(set).filter_map(|it| row.codec.read(it))), true),
            Form::Bits(names) => {
                let is_on = |name| matches!(set(name), Some("yes" | "true"));
                (list_of(names.iter().zip(0..).filter(|(name, _)| is_on(name)).map(|(_, bit)| bit.into())), true)
            }
            // A device may hold more than the key can say, and that must not pass for the first of them.
            Form::Named if found.len() > 1 => (list_of(sorted(names.collect())), true),
            Form::Named => (names.take(1).next(), true),
            Form::Each if row.codec.spelling == Spelling::Vlans => {
                (list_of(names).as_ref().and_then(Vlans::from_value).map(|it| it.to_string().into()), true)
            }
            Form::Each => (list_of(sorted(names.collect())), true),
            Form::Exists(more) => {
                (more.iter().all(|it| !self.find(it, at, None).is_empty()).then_some(true.into()), true)
            }
        };
        let is_told = is_set || !row.marks.secret && !row.marks.write_only;
        if let Some((frame, value)) = self.frames.last_mut().zip(value).filter(|_| is_told) {
            if is_set { &mut frame.configured } else { &mut frame.defaults }.insert(row.name, value);
        }
    }

    /// A value that is there only because a table implies it counts as a default.
    fn hide_implied(&mut self, scope: &Scope, at: &'o Object) {
        for implied in scope.implied.iter().filter(|it| !it.initial) {
            if !self.frames.last().is_some_and(|frame| implied.holds(|name| frame.get(name))) {
                continue;
            }
            let Some((object, _)) = self.find(&implied.path, at, None).pop() else { continue };
            for (property, template) in &implied.values {
                let is_as_implied = object.value(property).is_some_and(|held| {
                    template.fill(|it| self.spell(it)).is_ok_and(|value| same_spelling(&value, held))
                });
                let holds_it = |row: &&Row| {
                    row.path.text == implied.path.text
                        && matches!(row.form, Form::Property(name, _) if name == *property)
                };
                if let Some((row, frame)) = scope.rows.iter().find(holds_it).zip(self.frames.last_mut()) {
                    frame.defaults.extend(is_as_implied.then(|| frame.configured.remove_entry(row.name)).flatten());
                }
            }
        }
    }

    fn entries(&mut self, list: &'t List, at: &'o Object) {
        self.frames.push(Frame::new(&list.scope, Members::new()));
        let mut found = self.find(&list.path, at, None);
        self.frames.pop();
        found.sort_by_cached_key(|(_, keys)| {
            list.scope.keys.iter().map(|key| rank(keys.get(key.name))).collect::<Vec<_>>()
        });
        let (mut entries, mut defaults) = (Vec::new(), Vec::new());
        for (object, mut keys) in found {
            keys.retain(|_, key| !key.is_null());
            let (count, steps) = (keys.len(), self.steps_to(list, &keys));
            let [entry, default] = self.object(Frame { steps: steps.clone(), ..Frame::new(&list.scope, keys) }, object);
            if list.marks.holder && entry.len() == count {
                continue;
            }
            self.survey(list, object, steps);
            entries.push(Value::from(entry));
            defaults.extend((default.len() > count && !list.marks.whole).then(|| Value::from(default)));
        }
        let Some(frame) = self.frames.last_mut() else { return };
        for (members, entries) in [(&mut frame.configured, entries), (&mut frame.defaults, defaults)] {
            if !entries.is_empty()
                && let Value::Array(known) = members.entry(list.name).or_insert_with(|| Value::Array(Vec::new()))
            {
                known.extend(entries);
            }
        }
    }

    fn steps_to(&self, list: &List, keys: &Members) -> Vec<Step> {
        let mut names: Vec<&str> = list.name.split('.').filter(|_| self.unmodelled.is_some()).collect();
        let entry = |name| Step::entry(name, list.scope.keys.iter().map(|key| key.name), &nested(keys.clone()).into());
        let last = names.pop().map(entry);
        names.into_iter().map(Step::member).chain(last).collect()
    }

    /// Names what an entry's object holds and no row has read.
    fn survey(&mut self, list: &List, object: &Object, steps: Vec<Step>) {
        let Some(unmodelled) = self.unmodelled.as_mut().filter(|_| !list.marks.holder && !list.marks.whole) else {
            return;
        };
        let within: Vec<Step> = self.frames.iter().flat_map(|frame| frame.steps.clone()).chain(steps).collect();
        let mut names = Vec::new();
        add_unread(object, "", &mut names);
        names.dedup();
        unmodelled.extend(names.into_iter().map(|name| Unmodelled { within: within.clone(), name }));
    }

    /// `own` is the kind of `{}`. The keys of the innermost frame that have no value yet take one from the names.
    fn find(&self, path: &Path, at: &'o Object, own: Option<&Codec>) -> Vec<Found<'o>> {
        let mut found = Vec::new();
        self.descend(&path.segments, if path.absolute { self.system } else { at }, own, &Members::new(), &mut found);
        found
    }

    fn descend(
        &self,
        rest: &[Segment],
        at: &'o Object,
        own: Option<&Codec>,
        known: &Members,
        found: &mut Vec<Found<'o>>,
    ) {
        let Some((segment, rest)) = rest.split_first() else { return found.push((at, known.clone())) };
        let name = segment.naming.first().and_then(|(name, it)| Some((*name, it.fill(|it| self.spell(it)).ok()?)));
        for child in at.find(segment.class, name.as_ref().map(|(name, value)| (*name, value.as_str()))) {
            let (mut members, count) = (known.clone(), found.len());
            let mut fits = |(name, template): &(&str, Template)| {
                child.value(name).is_some_and(|text| self.unify(template, text, own, &mut members))
            };
            if segment.properties().all(&mut fits) {
                self.descend(rest, child, own, &members, found);
            }
            child.visited.set(child.visited.get() || found.len() > count);
        }
    }

    /// Matches text against a template, which has at most one member without a value.
    fn unify(&self, template: &Template, text: &str, own: Option<&Codec>, members: &mut Members) -> bool {
        let (mut before, mut open, mut after) = (String::new(), None, String::new());
        for piece in &template.0 {
            let known = match piece {
                Piece::Literal(literal) => Ok(unbracketed(literal)),
                Piece::Variable(it) => self.spell(it).or(it.fallback.map(str::to_owned)).ok_or(it),
            };
            match known {
                Ok(known) if open.is_none() => before += &known,
                Ok(known) => after += &known,
                Err(variable) => open = Some(variable),
            }
        }
        let bare = if template.0.len() > 1 || open.is_none() { unbracketed(text) } else { text.to_owned() };
        let Some(text) = bare.strip_prefix(&before).and_then(|text| text.strip_suffix(&after)) else { return false };
        let Some(open) = open else { return text.is_empty() };
        let key = self.frames.last().and_then(|frame| frame.scope.key(open.name)).filter(|_| open.ups == 0);
        let value = match key {
            Some(key) if key.marks.filler == Some(text) => Some(Value::Null),
            Some(key) => key.codec.read(text),
            None => own.filter(|_| open.name.is_empty()).and_then(|codec| codec.read(text)),
        };
        value.is_some_and(|value| *members.entry(open.name).or_insert_with(|| value.clone()) == value)
    }

    fn spell(&self, variable: &Variable) -> Option<String> {
        let frame = self.frames.iter().rev().nth(variable.ups)?;
        Some(frame.scope.codec_of(variable.name)?.write(frame.get(variable.name)?))
    }
}

fn same_spelling(written: &str, held: &str) -> bool {
    unbracketed(written) == unbracketed(held) || (written, held) == ("true", "yes")
}

/// Inner entries have had their turn, and are marked as accounted for with all that is in them.
fn add_unread(object: &Object, prefix: &str, names: &mut Vec<String>) {
    let unread = object.settings().filter(|(name, visited)| !visited && !BOOKKEEPING.contains(name));
    for name in unread.map(|(name, _)| name).collect::<Vec<_>>() {
        names.push(format!("{prefix}{name}"));
        object.property(name);
    }
    for (class, child) in object.children().filter(|(class, child)| !child.is_blank(class)) {
        if child.visited.replace(true) {
            add_unread(child, &format!("{prefix}{class}/"), names);
        } else {
            names.push(format!("{prefix}{class}"));
            child.account_for_all();
        }
    }
}

fn list_of(items: impl IntoIterator<Item = Value>) -> Option<Value> {
    Some(Value::from_iter(items)).filter(|list| list.get(0).is_some())
}

fn sorted(mut items: Vec<Value>) -> Vec<Value> {
    items.sort_by_cached_key(|item| rank(Some(item)));
    items
}

/// A device lists objects in no order. This one puts 1/9 before 1/10.
fn rank(value: Option<&Value>) -> (Option<i64>, usize, String) {
    let text = value.and_then(Value::as_str).unwrap_or_default();
    (value.and_then(Value::as_i64), text.len(), text.to_owned())
}

fn nested(members: Members) -> Map<String, Value> {
    let mut object = Value::Null;
    for (name, value) in members {
        *name.split('.').fold(&mut object, |object, name| &mut object[name]) = value;
    }
    if let Value::Object(members) = object { members } else { Map::new() }
}
