//! Lowering the common model to a platform's families.
//!
//! A function reads [`Given`] fields and writes [`Place`]s. Each write names the field that called for it, and a field
//! that is never read is refused by name, as not implemented. Where the platform itself is the limit, say why with
//! [`Given::lacking`].
//!
//! ```
//! use linecard_sdk::json;
//! use linecard_sdk::lower::{Lowering, run};
//!
//! fn lower(it: &Lowering<'_>) {
//!     for vlan in it.section("vlans").items() {
//!         let entry = it.family("vlan").entry("vlans", json!({"id": vlan.get("id").value()}), &vlan);
//!         entry.copy("name", &vlan.get("name"));
//!     }
//! }
//!
//! let common = json!({"vlans": [{"id": 10, "name": "staff"}]});
//! assert_eq!(run(lower, &common, &common).unwrap().families, json!({"vlan": common}));
//!
//! let common = json!({"vlans": [{"id": 10, "adminState": "Suspended"}]});
//! assert_eq!(run(lower, &common, &common).unwrap_err()[0].common, "/vlans/0/adminState");
//! ```

mod given;
mod interface;
mod place;
mod terms;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

pub use self::given::Given;
pub use self::interface::{Form, Interface, Parent};
use self::place::Draft;
pub use self::place::Place;
pub use self::terms::{OVERLOAD_SECONDS, Prefix, Rule, as_number};
pub use crate::bindings::lower::{Origin, Refusal};

/// How a refusal begins when the provider is the limit. Every other refusal is the platform's.
pub const NOT_IMPLEMENTED: &str = "not implemented";

/// A platform's whole lowering.
pub type Lower = fn(&Lowering<'_>);

/// One fragment on its way to native intent.
pub struct Lowering<'a> {
    fragment: &'a Value,
    whole: &'a Whole<'a>,
    read: RefCell<BTreeSet<String>>,
    refusals: RefCell<BTreeMap<String, Refusal>>,
    draft: RefCell<Draft>,
}

/// What a fragment became.
#[derive(Debug)]
pub struct Lowered {
    /// A member of intent for each family.
    pub families: Value,
    /// Where each part came from.
    pub origins: Vec<Origin>,
}

/// The device's fragments merged, with its lists indexed as they are searched.
struct Whole<'a> {
    document: &'a Value,
    indexes: RefCell<BTreeMap<(String, String), Positions>>,
}

type Positions = BTreeMap<String, usize>;

impl Lowering<'_> {
    /// A top-level member of the fragment, such as `vlans`.
    pub fn section(&self, name: &str) -> Given<'_> {
        Given::root(self).get(name)
    }

    /// The top of a family's intent. It appears only once something is set in it.
    pub fn family(&self, name: &str) -> Place<'_> {
        Place::root(self).at(name)
    }

    /// The device's common intent, from every object.
    pub fn whole(&self) -> &Value {
        self.whole.document
    }

    /// The first entry of a section of [`Self::whole`] whose `member` is `value`.
    pub fn find(&self, section: &str, member: &str, value: &Value) -> Option<&Value> {
        let entries = self.whole.document[section].as_array()?;
        let index = || entries.iter().enumerate().rev().map(|(at, entry)| (entry[member].to_string(), at)).collect();
        let mut indexes = self.whole.indexes.borrow_mut();
        entries.get(*indexes.entry((section.into(), member.into())).or_insert_with(index).get(&value.to_string())?)
    }

    fn refuse(&self, pointer: &str, message: String, awaits: bool) {
        let refusal = Refusal { common: pointer.to_owned(), message, awaits };
        self.refusals.borrow_mut().entry(pointer.to_owned()).or_insert(refusal);
    }

    /// Names the outermost places in which nothing was read.
    fn refuse_unread(&self, value: &Value, pointer: &str) {
        let read = self.read.borrow();
        if read.contains(pointer) || self.refusals.borrow().contains_key(pointer) {
            return;
        }
        let below = format!("{pointer}/");
        let is_below = |other: Option<&String>| other.is_some_and(|other| other.starts_with(&below));
        let is_begun = pointer.is_empty()
            || is_below(read.range(below.clone()..).next())
            || is_below(self.refusals.borrow().range(below.clone()..).next().map(|(pointer, _)| pointer));
        // Below an entry, the one member of a group says more than the group does.
        let is_a_wrapper = |members| members == 1 && pointer.matches('/').count() > 2;
        match value {
            Value::Object(members) if is_begun || members.is_empty() || is_a_wrapper(members.len()) => {
                members.iter().for_each(|(name, member)| self.refuse_unread(member, &format!("{below}{name}")));
            }
            Value::Array(items) if is_begun || items.is_empty() => {
                items.iter().enumerate().for_each(|(index, item)| self.refuse_unread(item, &format!("{below}{index}")));
            }
            _ => self.refuse(pointer, NOT_IMPLEMENTED.into(), false),
        }
    }
}

/// Lowers one fragment natively, as a test would.
pub fn run(lower: Lower, fragment: &Value, whole: &Value) -> Result<Lowered, Vec<Refusal>> {
    run_within(lower, fragment, &Whole { document: whole, indexes: RefCell::default() })
}

fn run_within<'a>(lower: Lower, fragment: &'a Value, whole: &'a Whole<'a>) -> Result<Lowered, Vec<Refusal>> {
    let (read, refusals, draft) = Default::default();
    let lowering = Lowering { fragment, whole, read, refusals, draft };
    lower(&lowering);
    // A refusal may have cut the reading short, and what it left unread is not at fault.
    if lowering.refusals.borrow().is_empty() {
        lowering.refuse_unread(fragment, "");
    }
    let refusals = lowering.refusals.into_inner();
    if refusals.is_empty() {
        return Ok(lowering.draft.into_inner().finish());
    }
    Err(refusals.into_values().collect())
}

#[doc(hidden)]
pub fn exported(
    lower: Lower,
    fragments: &[String],
    whole: &str,
) -> Vec<Result<crate::bindings::lower::Lowered, Vec<Refusal>>> {
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let (fragments, document): (Vec<_>, _) = (fragments.iter().map(|text| parse(text)).collect(), parse(whole));
    let whole = Whole { document: &document, indexes: RefCell::default() };
    let as_text =
        |Lowered { families, origins }| crate::bindings::lower::Lowered { families: families.to_string(), origins };
    fragments.iter().map(|fragment| run_within(lower, fragment, &whole).map(as_text)).collect()
}
