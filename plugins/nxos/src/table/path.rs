//! The way to an object, as in `/ipv4Entity/ipv4Inst/ipv4Dom[name={vrf|default}]/ipv4If[id=lo{id}]!`.

pub(crate) struct Path {
    pub(crate) text: &'static str,
    /// It starts at `sys`, and not at the entry that it is written in.
    pub(crate) absolute: bool,
    pub(crate) segments: Vec<Segment>,
}

pub(crate) struct Segment {
    pub(crate) class: &'static str,
    /// In brackets: the properties that name the object.
    pub(crate) naming: Vec<(&'static str, Template)>,
    /// In parentheses: further properties that it must have.
    pub(crate) fixed: Vec<(&'static str, Template)>,
    /// `!`: deleted once nothing is left in it.
    pub(crate) pruned: bool,
}

/// Text with members in it.
pub(crate) struct Template(pub(crate) Vec<Piece>);

pub(crate) enum Piece {
    Literal(&'static str),
    Variable(Variable),
}

/// `{^name|fallback}`. The empty name is the row's own value.
pub(crate) struct Variable {
    pub(crate) name: &'static str,
    /// How many entries further out the member is.
    pub(crate) ups: usize,
    pub(crate) fallback: Option<&'static str>,
}

impl Path {
    pub(super) fn parse(text: &'static str) -> Result<Self, String> {
        let mut depth = 0;
        let is_separator = |c| {
            depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
            c == '/' && depth == 0
        };
        let segments = text.split(is_separator).filter(|it| !["", "."].contains(it)).map(Segment::parse);
        Ok(Self { text, absolute: text.starts_with('/'), segments: segments.collect::<Result<_, _>>()? })
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Variable> {
        let templates = self.segments.iter().flat_map(Segment::properties);
        templates.flat_map(|(_, template)| &template.0).filter_map(|piece| match piece {
            Piece::Variable(variable) => Some(variable),
            Piece::Literal(_) => None,
        })
    }
}

impl Segment {
    fn parse(text: &'static str) -> Result<Self, String> {
        let (rest, pruned) = text.strip_suffix('!').map_or((text, false), |rest| (rest, true));
        let (rest, fixed) = rest.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((rest, ""));
        let (class, naming) = rest.strip_suffix(']').and_then(|rest| rest.split_once('[')).unwrap_or((rest, ""));
        let properties = |list: &'static str| {
            let property = |setting: &'static str| {
                let (name, value) = setting.split_once('=').ok_or_else(|| format!("{setting} lacks a value"))?;
                Ok((name, Template::parse(value)?))
            };
            list.split_terminator(',').map(property).collect::<Result<_, String>>()
        };
        Ok(Self { class, naming: properties(naming)?, fixed: properties(fixed)?, pruned })
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = &(&'static str, Template)> {
        self.naming.iter().chain(&self.fixed)
    }
}

impl Template {
    pub(super) fn parse(mut text: &'static str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((literal, rest)) = text.split_once('{') {
            let (inside, rest) = rest.split_once('}').ok_or_else(|| format!("a brace is not closed in {text}"))?;
            let (reach, fallback) = inside.split_once('|').map_or((inside, None), |(name, or)| (name, Some(or)));
            let name = reach.trim_start_matches('^');
            pieces.extend((!literal.is_empty()).then_some(Piece::Literal(literal)));
            pieces.push(Piece::Variable(Variable { name, ups: reach.len() - name.len(), fallback }));
            text = rest;
        }
        pieces.extend((!text.is_empty()).then_some(Piece::Literal(text)));
        Ok(Self(pieces))
    }

    /// Fails with the first member that `spell` has no value for.
    pub(crate) fn fill(&self, spell: impl Fn(&Variable) -> Option<String>) -> Result<String, &Variable> {
        self.0.iter().try_fold(String::new(), |text, piece| match piece {
            Piece::Literal(literal) => Ok(text + literal),
            Piece::Variable(it) => Ok(text + &spell(it).or(it.fallback.map(str::to_owned)).ok_or(it)?),
        })
    }
}
