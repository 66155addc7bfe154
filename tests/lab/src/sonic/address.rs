//! Which database a path means, and what in it.

use super::grpc::{Code, Status};
use super::proto::Path;

pub(super) const CONFIG_DB: &str = "CONFIG_DB";

pub(super) struct Address {
    pub database: String,
    /// The table, the key, the field and an index, as far as they are given.
    pub names: Vec<String>,
    /// By the origin `sonic-db`, and not by a target.
    pub is_native: bool,
}

impl Address {
    pub(super) fn new(prefix: Option<&Path>, path: &Path) -> Result<Self, Status> {
        let halves = || prefix.into_iter().chain([path]);
        let origin = halves().map(|half| half.origin.as_str()).find(|origin| !origin.is_empty()).unwrap_or_default();
        let target = prefix.map(|prefix| prefix.target.as_str()).unwrap_or_default();
        let names: Vec<String> = halves().flat_map(|half| &half.elem).map(|element| element.name.clone()).collect();
        match (origin, target, names.as_slice()) {
            ("sonic-db", _, [database, instance, names @ ..]) if instance == "localhost" => {
                Ok(Self { database: database.clone(), names: names.to_vec(), is_native: true })
            }
            ("sonic-db", ..) => Err(Code::NotFound.saying("the path names no database and instance")),
            ("", target, _) if !target.is_empty() => Ok(Self { database: target.to_owned(), names, is_native: false }),
            _ => Err(Code::Unimplemented.saying("the lab serves no OpenConfig model")),
        }
    }
}
