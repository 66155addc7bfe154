//! One command with members in it, as in `ntp server {name} = (prefer ?preferred) (version <version>)`.
//!
//! | Syntax | Meaning |
//! |---|---|
//! | `{name}`, `<name>` | A member of this object or of one around it. Generated tests set those in braces |
//! | `{}`, `<^name>`, `<a.b>` | The leaf itself; not the nearest member of that name; a member of a group |
//! | `<name*>` | All the items of a list. Otherwise each item has a line of its own |
//! | `( ... )` | Left out unless its members are set. `?name` in it is a boolean that has no word |
//! | `=` | What follows is replaced when the command is given again, and `no` does not need it |
//! | `~` first | `no` is a setting of its own, which the value `disabled` stands for |
//! | `!` last | The mode is removed once nothing is left in it, modelled or not |
//! | `<<` last | The leaf is the text that the command goes on to read |

use linecard_sdk::Value;
use linecard_sdk::table::Node;

pub(crate) const DISABLED: &str = "disabled";

#[derive(Clone, Default)]
pub(crate) struct Pattern<'t> {
    pub(crate) tokens: Vec<Token<'t>>,
    pub(crate) can_be_disabled: bool,
    pub(crate) pruned: bool,
    pub(crate) body: Option<Variable<'t>>,
}

#[derive(Clone)]
pub(crate) enum Token<'t> {
    Word(&'t str),
    Value(Variable<'t>),
    Items(Variable<'t>),
    Flag(Variable<'t>),
    Optional(Vec<Token<'t>>),
    Equals,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable<'t> {
    pub(crate) node: &'t Node,
    /// How many objects lie around the one that it is looked up in.
    pub(crate) depth: usize,
    /// From that object, with dots.
    pub(crate) name: &'t str,
}

pub(crate) type Bindings<'t> = Vec<(Variable<'t>, Value)>;
pub(crate) type Resolve<'a, 't> = &'a dyn Fn(&'t str) -> Result<Variable<'t>, String>;

impl Variable<'_> {
    pub(crate) fn is(&self, node: &Node) -> bool {
        std::ptr::eq(self.node, node)
    }
}

impl<'t> Pattern<'t> {
    pub(crate) fn parse(text: &'t str, resolve: Resolve<'_, 't>) -> Result<Self, String> {
        let command = text.trim_start_matches('~');
        let (bare, rest) = (command.trim_end_matches('!'), command.strip_suffix(" <<"));
        let mut tokens = Vec::new();
        for part in rest.unwrap_or(bare).split_inclusive(')') {
            let (required, optional) = part.split_once('(').map_or((part, None), |(head, rest)| (head, Some(rest)));
            tokens.extend(words(required, resolve)?);
            if let Some(optional) = optional {
                let optional = optional.strip_suffix(')').ok_or("a parenthesis is not closed")?;
                tokens.push(Token::Optional(words(optional, resolve)?));
            }
        }
        let body = rest.map(|_| resolve("")).transpose()?;
        Ok(Self { tokens, can_be_disabled: text.starts_with('~'), pruned: text.ends_with('!'), body })
    }

    pub(crate) fn variables(&self) -> Vec<Variable<'t>> {
        self.tokens.iter().flat_map(Token::variables).chain(self.body).collect()
    }

    /// The tokens that `no` takes.
    pub(crate) fn key(&self) -> &[Token<'t>] {
        self.tokens.split(|token| matches!(token, Token::Equals)).next().unwrap_or_default()
    }
}

fn words<'t>(text: &'t str, resolve: Resolve<'_, 't>) -> Result<Vec<Token<'t>>, String> {
    let token = |word: &'t str| {
        let name = word.strip_prefix(['{', '<']).and_then(|it| it.strip_suffix(['}', '>']));
        Ok(match (name, word.strip_prefix('?')) {
            (Some(name), _) if let Some(name) = name.strip_suffix('*') => Token::Items(resolve(name)?),
            (Some(name), _) => Token::Value(resolve(name)?),
            (_, Some(name)) => Token::Flag(resolve(name)?),
            _ if word == "=" => Token::Equals,
            _ => Token::Word(word),
        })
    };
    text.split_whitespace().map(token).collect()
}

impl<'t> Token<'t> {
    pub(crate) fn variables(&self) -> Vec<Variable<'t>> {
        match self {
            Self::Value(it) | Self::Items(it) | Self::Flag(it) => vec![*it],
            Self::Optional(tokens) => tokens.iter().flat_map(Self::variables).collect(),
            Self::Word(_) | Self::Equals => Vec::new(),
        }
    }
}

/// Matches the words of a line, and adds the values that they give.
pub(crate) fn unify<'t>(tokens: &[Token<'t>], words: &[String], bindings: &mut Bindings<'t>) -> bool {
    let Some((token, later)) = tokens.split_first() else { return words.is_empty() };
    let mut given = |variable: &Variable<'t>, value: Option<Value>, taken: usize| {
        let known = bindings.len();
        let fits = value.is_some_and(|value| {
            bindings.push((*variable, value));
            unify(later, words.get(taken..).unwrap_or_default(), bindings)
        });
        bindings.truncate(if fits { bindings.len() } else { known });
        fits
    };
    let starts = || (1..=words.len()).filter_map(|count| Some((words.get(..count)?, count)));
    match token {
        Token::Word(word) => words.split_first().is_some_and(|(it, rest)| it == word && unify(later, rest, bindings)),
        Token::Equals => unify(later, words, bindings),
        Token::Flag(it) => given(it, Some(true.into()), 0),
        // Only the last value of a command may have spaces in it.
        Token::Value(it) if later.is_empty() => given(it, it.node.parse_device(&words.join(" ")), words.len()),
        Token::Value(it) => given(it, words.first().and_then(|word| it.node.parse_device(word)), 1),
        Token::Items(it) => starts()
            .any(|(items, count)| given(it, items.iter().map(|item| it.node.parse_device(item)).collect(), count)),
        Token::Optional(inner) => {
            unify(&[&inner[..], later].concat(), words, bindings) || unify(later, words, bindings)
        }
    }
}

#[cfg(test)]
mod properties;

#[cfg(test)]
mod tests {
    use linecard_sdk::Device;

    use super::*;

    #[test]
    fn a_parenthesis_that_is_left_open_is_refused() {
        assert!(Pattern::parse("ntp server (prefer", &|name| Err(name.to_owned())).is_err());
    }

    #[test]
    fn a_command_that_reads_text_can_be_disabled() {
        let node = Node::default();
        let pattern = Pattern::parse("~banner <<", &|name| Ok(Variable { node: &node, depth: 0, name })).unwrap();
        assert!(pattern.can_be_disabled && matches!(pattern.tokens[..], [Token::Word("banner")]));
    }

    #[test]
    fn the_patterns_of_every_family_are_sound() {
        for family in crate::families::ALL {
            crate::rules::rules(&family.table(&Device::default(), &|_| true)).unwrap();
        }
    }
}
