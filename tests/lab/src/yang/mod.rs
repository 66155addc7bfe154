//! Configuration as a tree of XML elements, and what a YANG schema demands of it. Nothing here knows a vendor.

pub(crate) mod check;
pub(crate) mod constraints;
pub(crate) mod edit;
pub(crate) mod filter;
mod schema;
mod tree;
mod value;
mod xml;

pub(crate) use schema::{Kind, Module, Schema, Table};
pub(crate) use tree::{Attribute, Node};
pub(crate) use value::Type;
pub(crate) use xml::escape;
