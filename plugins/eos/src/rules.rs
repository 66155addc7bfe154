//! A table as the commands that it stands for.
//!
//! A path is modes and a command, with `/` between them. It continues from its list's, and `..` leaves a mode. Leaves
//! with one path share a line, and those with none are in the line of their entry. A boolean that its line does not name
//! switches that line on or off. The entries of a list at `.` have no line of their own.

use linecard_sdk::Error;
use linecard_sdk::table::{Node, Table};

use crate::pattern::{Pattern, Variable};

pub(crate) struct Rule<'t> {
    /// The groups and lists from the family's document down to the object that the line belongs to.
    pub(crate) chain: Vec<&'t Node>,
    pub(crate) modes: Vec<Pattern<'t>>,
    pub(crate) command: Pattern<'t>,
    /// The leaves that call for the line. None if it is the line of an entry.
    pub(crate) leaves: Vec<Variable<'t>>,
    pub(crate) switch: Option<Variable<'t>>,
}

pub(crate) fn rules(table: &Table) -> Result<Vec<Rule<'_>>, Error> {
    let mut compiler = Compiler { table, chain: Vec::new(), rules: Vec::new() };
    let compiled = compiler.members(&table.members, &[]);
    compiled
        .map(|()| compiler.rules)
        .map_err(|why| Error::Failed(format!("the table of {} is wrong: {why}", table.family)))
}

struct Compiler<'t> {
    table: &'t Table,
    chain: Vec<&'t Node>,
    rules: Vec<Rule<'t>>,
}

fn path_of(node: &Node) -> &str {
    node.routes().first().map_or("", |route| &route.path)
}

impl<'t> Compiler<'t> {
    fn members(&mut self, members: &'t [Node], outer: &[Pattern<'t>]) -> Result<(), String> {
        let share_a_line =
            |one: &Node, next: &Node| one.kind().and(next.kind()).is_some() && path_of(one) == path_of(next);
        for nodes in members.chunk_by(share_a_line) {
            match nodes {
                [holder] if holder.kind().is_none() => self.holder(holder, outer)?,
                [first, ..] => first.routes().iter().try_for_each(|route| self.line(&route.path, nodes, outer))?,
                [] => {}
            }
        }
        Ok(())
    }

    fn holder(&mut self, node: &'t Node, outer: &[Pattern<'t>]) -> Result<(), String> {
        self.chain.push(node);
        node.routes().iter().try_for_each(|route| self.line(&route.path, &[], outer))?;
        self.members(node.members(), &self.extended(outer, path_of(node), None)?)?;
        self.chain.pop();
        Ok(())
    }

    fn line(&mut self, path: &'t str, leaves: &'t [Node], outer: &[Pattern<'t>]) -> Result<(), String> {
        let variable = |node: &'t Node| Variable { node, depth: self.chain.len(), name: node.name() };
        let leaves: Vec<_> = leaves.iter().map(variable).collect();
        let mut modes = self.extended(outer, path, leaves.first().copied())?;
        let Some(command) = modes.pop().filter(|_| !path.is_empty() && !path.ends_with('.')) else { return Ok(()) };
        let named = command.variables();
        let switch = leaves.iter().find(|leaf| !named.iter().any(|it| it.is(leaf.node))).copied();
        self.rules.push(Rule { chain: self.chain.clone(), modes, command, leaves, switch });
        Ok(())
    }

    fn extended(
        &self,
        outer: &[Pattern<'t>],
        path: &'t str,
        own: Option<Variable<'t>>,
    ) -> Result<Vec<Pattern<'t>>, String> {
        let resolve = |name: &'t str| own.filter(|_| name.is_empty()).map_or_else(|| self.resolve(name), Ok);
        let mut patterns = outer.to_vec();
        for segment in path.split_terminator('/').filter(|segment| *segment != ".") {
            if segment == ".." { drop(patterns.pop()) } else { patterns.push(Pattern::parse(segment, &resolve)?) }
        }
        Ok(patterns)
    }

    fn resolve(&self, reach: &'t str) -> Result<Variable<'t>, String> {
        let name = reach.trim_start_matches('^');
        let scopes = [&self.table.members[..]].into_iter().chain(self.chain.iter().map(|node| node.members()));
        let find = |mut members: &'t [Node]| {
            let nodes = name
                .split('.')
                .map(|name| members.iter().find(|it| it.name() == name).inspect(|it| members = it.members()));
            nodes.collect::<Option<Vec<_>>>()?.pop()
        };
        let found =
            scopes.enumerate().filter_map(|(depth, members)| Some(Variable { node: find(members)?, depth, name }));
        let nearest = found.collect::<Vec<_>>().into_iter().rev().nth(reach.len() - name.len());
        nearest.ok_or_else(|| format!("there is no member {reach}"))
    }
}
