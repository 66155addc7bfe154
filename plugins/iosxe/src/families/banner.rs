//! Banners.

use linecard_sdk::prelude::*;

const LONGEST: usize = 8000;

pub(super) const BANNER: Family = Family::new("banner", || {
    within(
        "banner*",
        [
            leaf("exec", "exec/banner", banner(LONGEST)),
            leaf("login", "login/banner", banner(LONGEST)),
            leaf("motd", "motd/banner", banner(LONGEST)),
            leaf("prompt_timeout", "prompt-timeout/banner", banner(LONGEST)),
        ],
    )
})
.model("banner");
