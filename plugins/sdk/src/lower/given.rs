//! A field of common intent, which remembers being read.

use serde_json::Value;

use super::{Lowering, NOT_IMPLEMENTED};

/// A place in the fragment. It may hold nothing.
#[derive(Clone)]
pub struct Given<'a> {
    pub(super) lowering: &'a Lowering<'a>,
    value: Option<&'a Value>,
    pub(super) pointer: String,
}

impl<'a> Given<'a> {
    pub(super) fn root(lowering: &'a Lowering<'a>) -> Self {
        Self { lowering, value: Some(lowering.fragment), pointer: String::new() }
    }

    /// A member, or one further down by names joined with dots.
    pub fn get(&self, names: &str) -> Self {
        let value = self.value.and_then(|value| names.split('.').try_fold(value, |value, name| value.get(name)));
        Self { lowering: self.lowering, value, pointer: format!("{}/{}", self.pointer, names.replace('.', "/")) }
    }

    /// The items of a list. None if it is omitted.
    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (lowering, list) = (self.lowering, self.pointer.clone());
        let items = self.value.and_then(Value::as_array).into_iter().flatten().enumerate();
        items.map(move |(index, item)| Self { lowering, value: Some(item), pointer: format!("{list}/{index}") })
    }

    /// Itself, if it holds anything. This does not count as reading it.
    pub fn present(&self) -> Option<Self> {
        self.value.map(|_| self.clone())
    }

    /// Its value, without counting as read.
    pub fn peek(&self) -> Option<&'a Value> {
        self.value
    }

    /// Its value, which counts as read with all that is in it. Reading a field is a promise to honour it.
    pub fn value(&self) -> Option<&'a Value> {
        self.lowering.read.borrow_mut().extend(self.value.map(|_| self.pointer.clone()));
        self.value
    }

    /// Reads text.
    pub fn text(&self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    /// Reads a whole number.
    pub fn number(&self) -> Option<u64> {
        self.value()?.as_u64()
    }

    /// Reads a boolean.
    pub fn flag(&self) -> Option<bool> {
        self.value()?.as_bool()
    }

    /// For a field that the platform has one value of: accepts that, and refuses any other.
    pub fn only(&self, value: impl Into<Value>) {
        let value = value.into();
        if self.value().is_some_and(|given| *given != value) {
            self.refuse(format!("this platform supports only {value}"));
        }
    }

    /// For a field that the platform has no place for: refuses it if it is given.
    pub fn lacking(&self, why: &str) {
        self.present().inspect(|given| given.refuse(why));
    }

    /// For a field or a value that the platform has and the provider has not: refuses it if it is given.
    pub fn unimplemented(&self, what: &str) {
        self.present().inspect(|given| given.refuse(format!("{NOT_IMPLEMENTED}: {what}")));
    }

    /// Fails the fragment, naming this field. Never quote a secret.
    pub fn refuse(&self, message: impl Into<String>) {
        self.lowering.refuse(&self.pointer, message.into(), false);
    }

    /// Passes on what was worked out from this field, and refuses the field if that is nothing.
    pub fn needs<T>(&self, found: Option<T>, message: impl Into<String>) -> Option<T> {
        if found.is_none() {
            self.refuse(message);
        }
        found
    }

    /// The entry of a section whose `member` this field names, from any object. Refuses the field if there is none.
    pub fn target(&self, section: &str, member: &str) -> Option<&'a Value> {
        let name = self.value()?;
        self.awaits(
            self.lowering.find(section, member, name),
            format!("an entry of {section} with the {member} {name}"),
        )
    }

    /// Passes on what another object gives. Without it, this fragment waits for `what`.
    pub fn awaits<T>(&self, found: Option<T>, what: impl Into<String>) -> Option<T> {
        if found.is_none() {
            self.lowering.refuse(&self.pointer, format!("waits for {}", what.into()), true);
        }
        found
    }

    /// Reads an enumerated field, and says whether it is one of `words`.
    pub fn is(&self, words: &[&str]) -> bool {
        self.text().is_some_and(|text| words.contains(&text))
    }
}
