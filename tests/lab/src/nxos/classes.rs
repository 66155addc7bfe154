//! The classes of the object model (DME), and where their objects may stand.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::Result;
use crate::error::Attempt as _;

static TABLE: LazyLock<io::Result<Table>> = LazyLock::new(|| {
    let text = io::read_to_string(GzDecoder::new(&include_bytes!("../../schema/nxos.json.gz")[..]))?;
    Ok(serde_json::from_str(&text)?)
});

#[derive(Deserialize)]
pub(super) struct Table {
    pub classes: BTreeMap<String, Class>,
    pub root: Place,
}

#[derive(Deserialize)]
pub(super) struct Class {
    pub role: Role,
    pub properties: BTreeMap<String, Property>,
    pub read_only: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Config,
    Operational,
    Action,
}

#[derive(Deserialize)]
pub(super) struct Property {
    pub kind: Kind,
    pub default: Option<String>,
    #[serde(default)]
    pub secret: bool,
    #[serde(default)]
    pub write_only: bool,
    #[serde(default)]
    pub immutable: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Bool {},
    Int {
        range: Option<(i128, i128)>,
        names: Vec<String>,
    },
    /// An open one also takes a number, nothing, or several values joined by commas.
    Enum {
        values: Vec<String>,
        open: bool,
    },
    Text {
        longest: Option<usize>,
    },
}

#[derive(Deserialize)]
pub(super) struct Place {
    pub class: String,
    /// The relative name, with `{property}` for each naming property.
    pub rn: String,
    pub permanent: bool,
    pub refuses_merge: bool,
    /// The classes of the features that must be enabled first.
    pub features: Vec<String>,
    pub children: Vec<Place>,
}

impl Table {
    pub(super) fn get() -> Result<&'static Self> {
        TABLE.as_ref().attempt("read the NX-OS class table")
    }

    pub(super) fn property(&self, class: &str, name: &str) -> Option<&Property> {
        self.classes.get(class)?.properties.get(name)
    }

    pub(super) fn role(&self, class: &str) -> Role {
        self.classes.get(class).map_or(Role::Operational, |class| class.role)
    }
}

impl Place {
    pub(super) fn child(&self, class: &str) -> Option<&Self> {
        self.children.iter().find(|place| place.class == class)
    }
}

/// There is one table, so a place equals only itself.
impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
