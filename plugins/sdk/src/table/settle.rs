//! From rows as written to a table for one device.

use super::{Form, Node, Route};
use crate::Device;

/// Dissolves inline rows, hands the paths of groups down to their members, and decides which routes are active.
pub(super) fn settle(rows: Node, device: &Device, reaches: &dyn Fn(&Route) -> bool) -> Vec<Node> {
    let mut members = Vec::new();
    Settler { device, reaches }.add(rows, &[], &mut members);
    members
}

struct Settler<'a> {
    device: &'a Device,
    reaches: &'a dyn Fn(&Route) -> bool,
}

impl Settler<'_> {
    fn add(&self, mut node: Node, outer: &[Route], settled: &mut Vec<Node>) {
        node.routes = extend(std::mem::take(&mut node.routes), outer);
        let rows = std::mem::take(&mut node.members);
        let handed_down = match node.form {
            Form::Inline => {
                return rows.into_iter().for_each(|row| self.add(inherit(row, &node), &node.routes, settled));
            }
            Form::Group => std::mem::take(&mut node.routes),
            _ => Vec::new(),
        };
        for row in rows {
            self.add(row, &handed_down, &mut node.members);
        }
        for route in &mut node.routes {
            route.active = route.suits(self.device) && (self.reaches)(route);
        }
        if let Some(default) = node.default_by {
            node.default = default(self.device);
        }
        settled.push(node);
    }
}

fn extend(routes: Vec<Route>, outer: &[Route]) -> Vec<Route> {
    match outer {
        [] => routes,
        [only] => routes.into_iter().map(|route| route.inside(only)).collect(),
        _ => outer.iter().flat_map(|outer| routes.iter().map(|route| route.clone().inside(outer))).collect(),
    }
}

fn inherit(mut row: Node, inline: &Node) -> Node {
    row.impact = row.impact.or(inline.impact);
    row.order = row.order.or(inline.order);
    row.assessors.extend_from_slice(&inline.assessors);
    row.rivals.extend_from_slice(&inline.rivals);
    row.partners.extend_from_slice(&inline.partners);
    row
}
