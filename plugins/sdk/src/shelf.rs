//! The tables that an instance has built. Building a large one costs more than most calls that use it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::table::Table;
use crate::{Device, Driver, Error, Provider};

#[derive(Default)]
struct Shelf {
    /// The address of the provider, and the device that its tables were settled for.
    owner: Option<(usize, Device)>,
    tables: Vec<Rc<Table>>,
}

thread_local! {
    static SHELF: RefCell<Shelf> = RefCell::default();
}

/// As [`Provider::table`]. An instance serves one run, so only the tables of the last device are kept.
pub(crate) fn table(
    provider: &'static Provider<impl Driver>,
    family: &str,
    device: &Device,
) -> Result<Rc<Table>, Error> {
    let address = std::ptr::from_ref(provider).addr();
    let kept = SHELF.with_borrow_mut(|shelf| {
        if shelf.owner.as_ref().is_none_or(|(owner, settled_for)| *owner != address || settled_for != device) {
            *shelf = Shelf { owner: Some((address, device.clone())), tables: Vec::new() };
        }
        shelf.tables.iter().find(|table| table.family == family).cloned()
    });
    if let Some(kept) = kept {
        return Ok(kept);
    }
    let built = Rc::new(provider.table(family, device)?);
    SHELF.with_borrow_mut(|shelf| shelf.tables.push(Rc::clone(&built)));
    Ok(built)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::netconf::Netconf;
    use crate::prelude::*;
    use crate::{Release, Role};

    static PROVIDER: Provider<Netconf> = Provider {
        name: "test",
        version: "1",
        platform: "test",
        role: Role::Platform,
        driver: Netconf::new("", "urn:{}"),
        families: &[Family::new("lamp", || flag("on", "on").since("2"))],
    };

    #[test]
    fn a_table_is_built_again_only_for_another_device() {
        let of = |release| table(&PROVIDER, "lamp", &Device { release: Release::parse(release), ..Device::default() });
        let [first, second, newer] = ["1", "1", "2"].map(|release| of(release).unwrap());
        assert!(Rc::ptr_eq(&first, &second));
        assert_eq!([second, newer].map(|table| table.members[0].is_available()), [false, true]);
    }
}
