//! Matches the words of a command against one line of the command table.

use super::values;

pub(super) struct Pattern(Vec<Token>);

enum Token {
    Word {
        choices: Vec<&'static str>,
        repeats: bool,
    },
    /// The next so many tokens may be left out.
    Optional(usize),
    /// The end of the key.
    Equals,
}

/// A command as the switch spells it.
#[derive(Default)]
pub(super) struct Spelled {
    words: Vec<String>,
    key_length: Option<usize>,
}

impl Spelled {
    pub(super) fn key_and_value(&self) -> (String, String) {
        let (key, value) = self.words.split_at(self.key_length.unwrap_or(self.words.len()));
        (key.join(" "), value.join(" "))
    }
}

impl Pattern {
    pub(super) fn new(text: &'static str) -> Self {
        let (mut tokens, mut open) = (Vec::new(), Vec::new());
        for word in text.split_whitespace() {
            match word {
                "=" => tokens.push(Token::Equals),
                "[" => {
                    open.push(tokens.len());
                    tokens.push(Token::Optional(0));
                }
                "]" => {
                    let start = open.pop().unwrap_or_default();
                    tokens[start] = Token::Optional(tokens.len() - start - 1);
                }
                _ if word.ends_with(">+") => {
                    tokens.push(Token::Word { choices: vec![word.trim_end_matches('+')], repeats: true });
                }
                _ => tokens.push(Token::Word { choices: word.split('|').collect(), repeats: false }),
            }
        }
        Self(tokens)
    }

    /// A negated command may stop anywhere after its key.
    pub(super) fn read(&self, words: &[&str], is_negated: bool) -> Option<Spelled> {
        let mut spelled = Spelled::default();
        walk(&self.0, words, is_negated, &mut spelled).then_some(spelled)
    }
}

fn walk(tokens: &[Token], words: &[&str], is_negated: bool, spelled: &mut Spelled) -> bool {
    let Some((token, later)) = tokens.split_first() else { return words.is_empty() };
    let (length, key_length) = (spelled.words.len(), spelled.key_length);
    let fits = match token {
        Token::Equals => {
            spelled.key_length = Some(length);
            walk(later, words, is_negated, spelled)
        }
        Token::Optional(count) => {
            walk(later, words, is_negated, spelled) || walk(&later[*count..], words, is_negated, spelled)
        }
        Token::Word { .. } if words.is_empty() => is_negated && key_length.is_some(),
        Token::Word { choices, repeats } => match choices.iter().find_map(|choice| values::read(choice, words)) {
            None => false,
            Some((value, rest)) => {
                spelled.words.push(value);
                *repeats && walk(tokens, rest, is_negated, spelled) || walk(later, rest, is_negated, spelled)
            }
        },
    };
    if !fits {
        spelled.words.truncate(length);
        spelled.key_length = key_length;
    }
    fits
}
