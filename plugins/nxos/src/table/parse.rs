//! From the text of a table to its rows.

use std::iter::Peekable;

use super::{Codec, Companion, Form, Implied, Key, List, Marks, Path, Row, Scope, Template};

type Result<T> = std::result::Result<T, String>;

pub(crate) fn parse(text: &'static str) -> Result<Scope> {
    scope(&mut text.lines().filter(|line| !line.starts_with('#')).peekable(), 0)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn scope(lines: &mut Peekable<impl Iterator<Item = &'static str>>, depth: usize) -> Result<Scope> {
    let mut this = Scope::default();
    while let Some(line) = lines.next_if(|line| indent(line) >= depth) {
        let deeper = indent(line) + 1;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["key", name, kind, ref rest @ ..] => {
                this.keys.push(Key { name, codec: Codec::parse(kind)?, marks: marks(rest)? });
            }
            ["list", name, path, ref rest @ ..] => {
                let (path, marks) = (Path::parse(path)?, marks(rest)?);
                this.lists.push(List { name, path, marks, scope: scope(lines, deeper)? });
            }
            ["at", path] => {
                while let Some(line) = lines.next_if(|line| indent(line) >= deeper) {
                    add_at(&mut this, Path::parse(path)?, &line.split_whitespace().collect::<Vec<_>>())?;
                }
            }
            [form, name, paths, kind, ref rest @ ..] => {
                let mut paths = paths.split('&').map(Path::parse);
                let path = paths.next().unwrap_or_else(|| Path::parse("."))?;
                let form = match form {
                    "named" => Form::Named,
                    "each" => Form::Each,
                    "exists" => Form::Exists(paths.collect::<Result<_>>()?),
                    _ => return Err(format!("no row starts with {form}")),
                };
                this.rows.push(Row { name, path, form, codec: Codec::parse(kind)?, marks: marks(rest)? });
            }
            _ => return Err(format!("this is no row: {line}")),
        }
    }
    Ok(this)
}

fn add_at(scope: &mut Scope, path: Path, words: &[&'static str]) -> Result<()> {
    match *words {
        [verb @ ("implies" | "starts"), ref rest @ ..] => {
            let is_condition = |word: &&str| word.starts_with("if=") || word.starts_with("unless=");
            let (conditions, settings): (Vec<_>, Vec<_>) = rest.iter().copied().partition(is_condition);
            let mut implied =
                Implied { path, initial: verb == "starts", values: Vec::new(), marks: marks(&conditions)? };
            for setting in settings {
                match companion(setting)? {
                    Companion::Value(property, value) => implied.values.push((property, Template::parse(value)?)),
                    word => implied.marks.with.push(word),
                }
            }
            scope.implied.push(implied);
        }
        [name, target, kind, ref rest @ ..] => {
            let form = match (target.split_once('~'), target.split_once('=')) {
                (Some((property, word)), _) => {
                    Form::Flag { property, word: word.trim_start_matches('!'), inverted: word.starts_with('!') }
                }
                (_, Some((property, template))) => Form::Property(property, Template::parse(template)?),
                _ if rest.contains(&"many") => Form::Words(target),
                _ if rest.contains(&"bits") => Form::Bits(target.split(',').collect()),
                _ if target.contains(',') => Form::Spread(target.split(',').collect()),
                _ => Form::Property(target, Template::parse("{}")?),
            };
            scope.rows.push(Row { name, path, form, codec: Codec::parse(kind)?, marks: marks(rest)? });
        }
        _ => return Err(format!("this is no row: {}", words.join(" "))),
    }
    Ok(())
}

fn companion(text: &'static str) -> Result<Companion> {
    let value = text.split_once('=').map(|(property, value)| Companion::Value(property, value));
    let word = || text.split_once('~').map(|(property, word)| Companion::Word(property, word));
    value.or_else(word).ok_or_else(|| format!("{text} gives no property a value"))
}

fn marks(words: &[&'static str]) -> Result<Marks> {
    let mut marks = Marks::default();
    for word in words {
        match word.split_once('=').unwrap_or((word, "")) {
            ("anchor", _) => marks.anchor = true,
            ("disruptive", _) => marks.disruptive = true,
            ("holder", _) => marks.holder = true,
            ("optional", _) => marks.optional = true,
            ("permanent", _) => marks.permanent = true,
            ("secret", _) => marks.secret = true,
            ("supports", _) => marks.supports = true,
            ("whole", _) => marks.whole = true,
            ("write_only", _) => marks.write_only = true,
            ("default", value) => marks.default = Some(value),
            ("encodes", name) => marks.encodes = Some(name),
            ("or", value) => marks.filler = Some(value),
            ("model", section) => marks.model = Some(section),
            ("usual", words) => marks.usual = words.split(',').collect(),
            ("with", setting) => marks.with.push(companion(setting)?),
            ("if", condition) => marks.when = Some(condition),
            ("unless", condition) => marks.unless = Some(condition),
            // These chose the row's form.
            ("many" | "bits", _) => {}
            _ => return Err(format!("no row ends in {word}")),
        }
    }
    Ok(marks)
}
