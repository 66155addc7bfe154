//! Accounts, and the servers that vouch for them.

use linecard_sdk::prelude::*;

use crate::kinds::{clause, host, key_type, name, phrase, switch, usually_on, vrf_key};
use crate::lockout;

pub(crate) const USER: Family = Family::new("user", || {
    let account = "username {name} = (privilege <privilege>) (role <role>) (nopassword ?no_password) \
        (secret sha512 <sha512_password>)";
    let public_key = || matching(r"(ssh|ecdsa)-\S+ \S+( \S+)*", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 noc@example.com");
    list(
        "local_users",
        account,
        [
            key("name", word(64)),
            clause("privilege", int(0, 15)).default_to(1),
            clause("role", name()),
            choice([
                clause("no_password", boolean()).default_to(false),
                clause("sha512_password", matching(r"\$6\$\S+", "$6$salt$hash"))
                    .secret()
                    .about("As `openssl passwd -6` prints it."),
            ]),
            leaf("ssh_key", "../username {name} ssh-key = {}", public_key()),
            leaf("secondary_ssh_key", "../username {name} ssh-key secondary = {}", public_key()).requires("ssh_key"),
        ],
    )
    .example(json!({"no_password": true}))
    .accounts()
    .assess(lockout::account)
    .model("local_users")
});

pub(crate) const AAA: Family = Family::new("aaa", || {
    let shared_key = || [key_type("key_type").requires("key"), clause("key", word(255)).secret()];
    let timeout = || clause("timeout", int(1, 1000));
    let tacacs = "tacacs-server host {host} (single-connection ?single_connection) (vrf <vrf>) = (timeout <timeout>) \
        (key <key_type> <key>)";
    let radius = "radius-server host {host} = (timeout <timeout>) (retransmit <retransmit>) (key <key_type> <key>)";
    let methods = |name, what: &str| leaf(name, format!("aaa {what} = {{}}"), phrase("group TACACS local"));
    all([
        group(
            "tacacs_servers",
            "",
            [
                leaf("timeout", "tacacs-server timeout = {}", int(1, 1000)).default_to(5),
                list(
                    "hosts",
                    tacacs,
                    [
                        key("host", host()),
                        vrf_key("vrf"),
                        clause("single_connection", boolean()).default_to(false),
                        timeout(),
                        all(shared_key()),
                    ],
                ),
            ],
        )
        .model("tacacs_servers"),
        group(
            "radius_server",
            "",
            [
                leaf("deadtime", "radius-server deadtime = {}", int(1, 1000)),
                list(
                    "servers",
                    radius,
                    [key("host", host()), timeout(), clause("retransmit", int(0, 100)), all(shared_key())],
                ),
            ],
        )
        .model("radius_server"),
        list(
            "aaa_server_groups",
            "aaa group server {type} {name}",
            [
                key("name", name()),
                clause("type", one_of(&["tacacs+", "radius", "ldap"])).required(),
                list("servers", "server {server} (vrf <vrf>)", [key("server", host()), vrf_key("vrf")]).ordered(),
            ],
        )
        .model("aaa_server_groups"),
        group(
            "aaa_authentication",
            "",
            [
                group(
                    "login",
                    "",
                    [
                        methods("default", "authentication login default").default_to("local").assess(lockout::method),
                        methods("command_api", "authentication login command-api").assess(lockout::method),
                        methods("console", "authentication login console"),
                    ],
                ),
                group(
                    "enable",
                    "",
                    [methods("default", "authentication enable default").default_to("local").assess(lockout::method)],
                ),
                group(
                    "policies",
                    "",
                    [
                        switch("on_failure_log", "aaa authentication policy on-failure log"),
                        switch("on_success_log", "aaa authentication policy on-success log"),
                    ],
                ),
            ],
        )
        .model("aaa_authentication"),
        group(
            "aaa_authorization",
            "",
            [
                group("exec", "", [methods("default", "authorization exec default").assess(lockout::method)]),
                group(
                    "commands",
                    "",
                    [methods("all_default", "authorization commands all default").assess(lockout::method)],
                ),
                usually_on("config_commands", "aaa authorization config-commands"),
                switch("serial_console", "aaa authorization serial-console"),
            ],
        )
        .model("aaa_authorization"),
    ])
})
.needs(&["vrf", "user"]);
