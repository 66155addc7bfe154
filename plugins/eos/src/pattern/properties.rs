use linecard_sdk::prelude::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::{Pattern, Token, Variable, unify};
use crate::config::Line;
use crate::inputs::{around, like, seeded};

const SYNTAX: &str = r"~?[a-zé]{1,3}( ([a-z]{1,3}|=|\{host\}|<ports\*>|\(x( <note>| \?prefer)?\))){0,4}(!| <<)?";
const COMMAND: &str = "server {host} = (prefer ?prefer) (ports <ports*>) (note <note>)";

fn members() -> [Node; 4] {
    [("host", ip()), ("prefer", boolean()), ("ports", set_of(int(1, 99))), ("note", text(40))]
        .map(|(name, kind)| member(name, kind))
}

fn parse<'t>(text: &'t str, members: &'t [Node]) -> Result<Pattern<'t>, String> {
    let find = |name: &str| members.iter().find(|it| name.is_empty() || it.name() == name);
    Pattern::parse(text, &|name| Ok(Variable { node: find(name).ok_or("no such member")?, depth: 0, name }))
}

fn print(tokens: &[Token<'_>]) -> String {
    let word = |token: &Token<'_>| match token {
        Token::Word(word) => (*word).to_owned(),
        Token::Value(it) => format!("<{}>", it.name),
        Token::Items(it) => format!("<{}*>", it.name),
        Token::Flag(it) => format!("?{}", it.name),
        Token::Optional(inner) => format!("({})", print(inner)),
        Token::Equals => "=".to_owned(),
    };
    tokens.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// What a line gives, if it is `COMMAND`.
fn matched(line: &str) -> Option<Value> {
    let (members, mut bindings) = (members(), Vec::new());
    let fits = unify(&parse(COMMAND, &members).unwrap().tokens, &Line::new(line).words, &mut bindings);
    assert!(fits || bindings.is_empty(), "a line that does not match leaves values behind");
    fits.then(|| bindings.into_iter().map(|(variable, value)| (variable.name, value)).collect())
}

/// A line of `COMMAND`, with its values.
fn lines() -> impl Strategy<Value = (String, Value)> {
    let note = option::of(like("(ports|note|é)( (prefer|1)){0,2}"));
    (any::<bool>(), vec(1..100, 0..4), note).prop_map(|(prefers, ports, note)| {
        let (mut line, mut values) = ("server 192.0.2.1".to_owned(), json!({"host": "192.0.2.1"}));
        let listed = ports.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
        let clauses = [
            prefers.then(|| ("prefer", String::new(), json!(true))),
            (!ports.is_empty()).then(|| ("ports", listed, json!(ports))),
            note.map(|note| ("note", note.clone(), json!(note))),
        ];
        for (name, words, value) in clauses.into_iter().flatten() {
            line += &format!(" {name} {words}");
            values[name] = value;
        }
        (line, values)
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_pattern_prints_as_it_was_written(text in like(SYNTAX)) {
        let members = members();
        let pattern = parse(&text, &members).unwrap();
        let marks = [(pattern.can_be_disabled, "~"), (pattern.pruned, "!"), (pattern.body.is_some(), " <<")];
        let [disabled, pruned, body] = marks.map(|(is_set, mark)| if is_set { mark } else { "" });
        let printed = format!("{disabled}{}{pruned}{body}", print(&pattern.tokens));
        assert_eq!(printed, text.replace("{host}", "<host>"));
    }

    #[test]
    fn no_word_of_a_pattern_is_dropped(text in around(like(SYNTAX))) {
        let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
        if let Ok(pattern) = parse(&text, &members()) {
            assert_eq!(letters(&print(&pattern.tokens)), letters(&text));
        }
    }

    #[test]
    fn a_line_gives_the_values_that_it_was_made_from((line, values) in lines()) {
        assert_eq!(matched(&line), Some(values));
    }

    #[test]
    fn a_line_that_matches_gives_values_of_their_kinds(line in around(lines().prop_map(|(line, _)| line))) {
        let values = matched(&line).unwrap_or_default();
        for member in members() {
            let value = values.get(member.name());
            assert_eq!(value.and_then(|it| member.kind()?.canonical(it)).as_ref(), value);
        }
    }
}
