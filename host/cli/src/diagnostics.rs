//! Errors and warnings about the input, one to a place.

use std::collections::BTreeMap;
use std::fmt;

use linecard_intent::{Field, ObjectName};

use crate::console::{self, counted};

const MAX_SHOWN: usize = 100;

/// Reads as `vlans.yaml:12: DeviceConfig/access: spec.deviceRef.name`, less what is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) object: Option<ObjectName>,
    pub(crate) field: Field,
}

impl Place {
    pub(crate) fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string(), ..Self::default() }
    }

    pub(crate) fn file_and_line(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = self.object.as_ref().map(ToString::to_string).unwrap_or_default();
        let mut parts = vec![self.file_and_line(), object, self.field.to_string()];
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join(": "))
    }
}

/// The errors have been printed, and there is nothing to add.
#[derive(Debug, thiserror::Error)]
#[error("the input is invalid")]
pub(crate) struct Reported;

/// A fault in a layer that reaches a hundred devices is found a hundred times, and told once.
#[derive(Default)]
pub(crate) struct Diagnostics {
    errors: BTreeMap<Place, String>,
    warnings: BTreeMap<Place, String>,
}

impl Diagnostics {
    pub(crate) fn error(&mut self, place: Place, message: impl fmt::Display) {
        self.errors.entry(place).or_insert_with(|| message.to_string());
    }

    pub(crate) fn warning(&mut self, place: Place, message: impl fmt::Display) {
        self.warnings.entry(place).or_insert_with(|| message.to_string());
    }

    pub(crate) fn errors(&self) -> usize {
        self.errors.len()
    }

    /// Prints what has been gathered, and fails if that includes an error.
    pub(crate) fn settle(&mut self) -> Result<(), Reported> {
        let Self { errors, mut warnings } = std::mem::take(self);
        warnings.retain(|place, _| !errors.contains_key(place));
        print("warning", &warnings);
        print("error", &errors);
        if errors.is_empty() { Ok(()) } else { Err(Reported) }
    }
}

fn print(severity: &str, messages: &BTreeMap<Place, String>) {
    for (place, message) in messages.iter().take(MAX_SHOWN) {
        console::complain(&format!("{severity}: {place}: {message}"));
    }
    if messages.len() > MAX_SHOWN {
        console::complain(&format!("and {}", counted(messages.len() - MAX_SHOWN, &format!("more {severity}"))));
    }
}
