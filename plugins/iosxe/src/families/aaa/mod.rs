//! Authentication, authorization and accounting, with their servers and the local users.

mod methods;
mod servers;
mod users;

use linecard_sdk::prelude::*;

use crate::common::name;

pub(super) const AAA: Family = Family::new("aaa", || {
    all([
        within(
            "aaa*",
            [
                // The device takes no other AAA command without it.
                flag("new_model", "aaa:new-model").order(-1).disruptive().assess(users::protect_new_model),
                leaf("session_id", "aaa:session-id", one_of(&["common", "unique"])).default_to("common"),
                within(
                    "aaa:local/authentication",
                    [
                        together([
                            leaf("local_authentication_type", "authorization/authen-type", name()),
                            leaf("local_authorization", "authorization/authorization", name()),
                        ]),
                        leaf("local_authentication_max_fail_attempts", "attempts/max-fail", int(1, 65535)),
                    ],
                ),
                methods::authentication(),
                methods::authorization(),
                methods::accounting(),
                servers::groups(),
                servers::dynamic_author(),
            ],
        ),
        servers::radius(),
        servers::tacacs(),
        users::usernames(),
    ])
})
.needs(&["vrf"])
.model("aaa");
