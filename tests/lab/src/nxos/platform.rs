//! The model as one device has it, with some classes and properties taken out.

use super::Options;
use super::classes::{Class, Property, Table};
use super::refusal::Refusal;
use crate::{Error, Result};

pub(super) struct Platform {
    pub table: &'static Table,
    pub options: Options,
}

impl Platform {
    pub(super) fn new(options: Options) -> Result<Self> {
        let table = Table::get()?;
        let is_known = |name: &str| match name.split_once('.') {
            Some((class, property)) => table.property(class, property).is_some(),
            None => table.classes.contains_key(name),
        };
        match options.without.iter().find(|name| !is_known(name)) {
            Some(name) => Err(Error::Invalid(format!("{name} is neither a class nor a property of one"))),
            None => Ok(Self { table, options }),
        }
    }

    pub(super) fn class(&self, name: &str) -> Result<&'static Class, Refusal> {
        let is_lacking = self.options.without.iter().any(|lacking| lacking == name);
        self.table.classes.get(name).filter(|_| !is_lacking).ok_or_else(|| Refusal::unknown_class(name))
    }

    pub(super) fn property(&self, class: &str, name: &str) -> Option<&'static Property> {
        let is_lacking = self.options.without.iter().any(|lacking| lacking.split_once('.') == Some((class, name)));
        self.table.property(class, name).filter(|_| !is_lacking)
    }
}
