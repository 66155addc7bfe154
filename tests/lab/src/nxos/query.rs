//! The options of a GET.

use percent_encoding::percent_decode_str;

use super::naming::Properties;
use super::platform::Platform;
use super::refusal::Refusal;

#[derive(Default)]
pub(super) struct Query {
    /// Which objects are answers, counted from the one that the URL names.
    pub target: Depth,
    pub answers: Sieve,
    /// What is nested in each answer.
    pub subtree: Depth,
    pub nested: Sieve,
    pub detail: Detail,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Depth {
    #[default]
    Alone,
    Children,
    Full,
}

/// The least first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Set,
    Config,
    #[default]
    All,
}

#[derive(Default)]
pub(super) struct Sieve {
    /// Empty for all.
    classes: Vec<String>,
    equality: Option<Equality>,
}

/// `eq(class.property,"value")`
struct Equality {
    class: String,
    property: String,
    value: String,
}

impl Query {
    pub(super) fn parse(platform: &Platform, text: &str) -> Result<Self, Refusal> {
        let mut query = Self::default();
        for option in text.split('&').filter(|option| !option.is_empty()) {
            let option = percent_decode_str(option).decode_utf8_lossy();
            let invalid = || Refusal::malformed(format!("invalid query option {option}"));
            let classes = |list: &str| -> Result<_, _> {
                list.split(',').map(|class| platform.class(class).map(|_| class.to_owned())).collect()
            };
            let equality = |text| Equality::parse(text).map(Some).ok_or_else(invalid);
            match option.split_once('=').ok_or_else(invalid)? {
                ("query-target", "self") => query.target = Depth::Alone,
                ("query-target", "children") => query.target = Depth::Children,
                ("query-target", "subtree") => query.target = Depth::Full,
                ("target-subtree-class", list) => query.answers.classes = classes(list)?,
                ("query-target-filter", text) => query.answers.equality = equality(text)?,
                ("rsp-subtree", "no") => query.subtree = Depth::Alone,
                ("rsp-subtree", "children") => query.subtree = Depth::Children,
                ("rsp-subtree", "full") => query.subtree = Depth::Full,
                ("rsp-subtree-class", list) => query.nested.classes = classes(list)?,
                ("rsp-subtree-filter", text) => query.nested.equality = equality(text)?,
                ("rsp-prop-include", "all") => query.detail = Detail::All,
                ("rsp-prop-include", "config-only") => query.detail = Detail::Config,
                ("rsp-prop-include", "set-config-only") => query.detail = Detail::Set,
                _ => return Err(invalid()),
            }
        }
        Ok(query)
    }
}

impl Sieve {
    /// An equality says nothing of the objects of other classes.
    pub(super) fn passes(&self, class: &str, properties: impl FnOnce() -> Properties) -> bool {
        let equality = self.equality.as_ref().filter(|equality| equality.class == class);
        (self.classes.is_empty() || self.classes.iter().any(|wanted| wanted == class))
            && equality.is_none_or(|it| properties().get(&it.property) == Some(&it.value))
    }
}

impl Equality {
    fn parse(text: &str) -> Option<Self> {
        let (name, value) = text.strip_prefix("eq(")?.strip_suffix("\")")?.split_once(',')?;
        let ((class, property), value) = (name.split_once('.')?, value.trim_start().strip_prefix('"')?);
        Some(Self { class: class.to_owned(), property: property.to_owned(), value: value.to_owned() })
    }
}
