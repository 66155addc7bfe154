//! `docs/families` is what `linecard provider inspect --reference` prints. `LINECARD_REWRITE=1` brings it up to date.

use std::{env, fs};

use linecard_e2e::Cli;
use linecard_test_support::repo_root;

use crate::family_suite::bundled;

/// What stands above it is written by hand.
const MARKER: &str = "<!-- generated from here on; LINECARD_REWRITE=1 cargo test -p linecard-e2e family_reference -->";

#[test]
fn the_family_reference_is_current() {
    let mut stale = Vec::new();
    for platform in bundled() {
        let printed = Cli::default().run(&["provider", "inspect", "--reference", &format!("bundled:{platform}")]);
        let printed = printed.succeeds(&[]);
        let (title, families) = printed.split_once("\n\n").unwrap();
        let file = repo_root().join(format!("docs/families/{platform}.md"));
        let page = fs::read_to_string(&file).unwrap_or_else(|_| title.to_owned());
        let preface = page.split("<!-- generated").next().unwrap().trim_end();
        let wanted = format!("{preface}\n\n{MARKER}\n\n{families}");
        if env::var_os("LINECARD_REWRITE").is_some() {
            fs::write(&file, wanted).unwrap();
        } else if page != wanted {
            stale.push(file);
        }
    }
    assert!(stale.is_empty(), "{stale:?} must be written again: run this test with LINECARD_REWRITE=1");
}
