//! Objects of one type, in order of namespace and name.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use linecard_api::{Object, Role, Spec};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    /// Empty for a cluster-scoped object.
    pub(crate) namespace: String,
    pub(crate) name: String,
    pub(crate) kind: &'static str,
}

impl Key {
    pub(crate) fn new(kind: &'static str, namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.to_owned(), name: name.to_owned(), kind }
    }

    pub(crate) fn of<S: Spec>(object: &Object<S>) -> Self {
        Self::new(object.kind.name, object.namespace(), object.name())
    }

    /// A namespace's fabric is planned as a whole.
    pub(crate) fn fabric(namespace: &str) -> Self {
        Self::new(Role::Fabric.native().name, namespace, "")
    }

    pub(crate) fn device(namespace: &str, name: &str) -> Self {
        Self::new(Role::Device.native().name, namespace, name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.kind, self.namespace, self.name)
    }
}

pub(crate) struct Shelf<T>(BTreeMap<Key, Arc<T>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Shelf<T> {
    pub(crate) fn get(&self, key: &Key) -> Option<Arc<T>> {
        self.0.get(key).cloned()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<T>> {
        self.0.values()
    }

    pub(crate) fn within<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<T>> {
        self.named_from(namespace, "")
    }

    pub(super) fn named_from<'a>(&'a self, namespace: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a Arc<T>> {
        let from_first = self.0.range(Key::new("", namespace, prefix)..);
        from_first.take_while(move |(key, _)| key.namespace == namespace && key.name.starts_with(prefix)).map(|it| it.1)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.keys()
    }

    /// Returns what was there.
    pub(super) fn set(&mut self, key: Key, object: Option<Arc<T>>) -> Option<Arc<T>> {
        match object {
            Some(object) => self.0.insert(key, object),
            None => self.0.remove(&key),
        }
    }
}
