//! `-l`, in the syntax of kubectl.

use linecard_api::{Operator, Requirement, Selector};

const MAX_LABEL: usize = 63;

pub(crate) fn is_label_value(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let is_sound = text.starts_with(is_word) && text.ends_with(is_word) && text.len() <= MAX_LABEL;
    text.is_empty() || is_sound && text.chars().all(|c| is_word(c) || "-_.".contains(c))
}

pub(crate) fn is_label_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(super::is_object_name) && !name.is_empty() && is_label_value(name)
}

/// An empty text is refused: it is most often an unset variable, and would select every device.
pub(super) fn parse(text: &str) -> Result<Selector, String> {
    let mut in_set = false;
    let terms = text.split(|c| {
        in_set = c == '(' || in_set && c != ')';
        c == ',' && !in_set
    });
    let read = |term: &str| {
        requirement(term.trim()).ok_or_else(|| {
            format!("{term:?} is none of KEY=VALUE, KEY!=VALUE, KEY in (A,B), KEY notin (A,B), KEY and !KEY")
        })
    };
    Ok(Selector { match_expressions: terms.map(read).collect::<Result<_, _>>()?, ..Selector::default() })
}

fn requirement(term: &str) -> Option<Requirement> {
    let (key, operator, values) = if let Some((head, set)) = term.strip_suffix(')').and_then(|it| it.split_once('(')) {
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            [key, "in"] => (key, Operator::In, set.split(',').collect()),
            [key, "notin"] => (key, Operator::NotIn, set.split(',').collect()),
            _ => return None,
        }
    } else if let Some((key, value)) = term.split_once("!=") {
        (key, Operator::NotIn, vec![value])
    } else if let Some((key, value)) = term.split_once("==").or_else(|| term.split_once('=')) {
        (key, Operator::In, vec![value])
    } else if let Some(key) = term.strip_prefix('!') {
        (key, Operator::DoesNotExist, Vec::new())
    } else {
        (term, Operator::Exists, Vec::new())
    };
    let (key, values): (_, Vec<_>) = (key.trim().to_owned(), values.iter().map(|it| it.trim().to_owned()).collect());
    (is_label_name(&key) && values.iter().all(|it| is_label_value(it))).then_some(Requirement { key, operator, values })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_mean_what_they_do_to_kubectl() {
        let labels = [("site", "ams"), ("example.com/role", "leaf")].map(|(name, it)| (name.into(), it.into())).into();
        for (text, expected) in [
            ("site=ams", true),
            ("site == ams, example.com/role!=spine", true),
            ("site in (fra, ams),!rack", true),
            ("site notin (fra,ams)", false),
            ("rack!=a", true),
            ("site,rack", false),
        ] {
            assert_eq!(parse(text).unwrap().matches(&labels), expected, "{text}");
        }
    }

    #[test]
    fn a_slip_selects_nothing_rather_than_everything() {
        for text in ["", "site=ams,", "site:ams", "site in ams", "site in (a", "=a", "site=a b"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}

#[cfg(test)]
mod properties;
