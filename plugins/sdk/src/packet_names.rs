//! The names that Cisco-style devices give to the numbers in packets. A device may return either.

/// TCP and UDP ports.
#[rustfmt::skip]
pub const PORTS: &[(&str, i64)] = &[
    ("bgp", 179), ("biff", 512), ("bootpc", 68), ("bootps", 67), ("chargen", 19), ("cmd", 514), ("daytime", 13),
    ("discard", 9), ("dnsix", 195), ("domain", 53), ("drip", 3949), ("echo", 7), ("exec", 512), ("finger", 79),
    ("ftp", 21), ("ftp-data", 20), ("gopher", 70), ("hostname", 101), ("ident", 113), ("irc", 194), ("isakmp", 500),
    ("klogin", 543), ("kshell", 544), ("login", 513), ("lpd", 515), ("mobile-ip", 434), ("msrpc", 135),
    ("nameserver", 42), ("netbios-dgm", 138), ("netbios-ns", 137), ("netbios-ss", 139), ("nntp", 119),
    ("non500-isakmp", 4500), ("ntp", 123), ("onep-plain", 15001), ("onep-tls", 15002), ("pim-auto-rp", 496),
    ("pop2", 109), ("pop3", 110), ("rip", 520), ("ripv6", 521), ("smtp", 25), ("snmp", 161), ("snmptrap", 162),
    ("sunrpc", 111), ("syslog", 514), ("tacacs", 49), ("talk", 517), ("telnet", 23), ("tftp", 69), ("time", 37),
    ("uucp", 540), ("who", 513), ("whois", 43), ("www", 80), ("xdmcp", 177),
];

/// IP protocols.
#[rustfmt::skip]
pub const PROTOCOLS: &[(&str, i64)] = &[
    ("icmp", 1), ("igmp", 2), ("ipinip", 4), ("tcp", 6), ("udp", 17), ("gre", 47), ("esp", 50), ("ahp", 51),
    ("eigrp", 88), ("ospf", 89), ("nos", 94), ("pim", 103), ("pcp", 108),
];

/// Differentiated services code points.
#[rustfmt::skip]
pub const DSCP: &[(&str, i64)] = &[
    ("af11", 10), ("af12", 12), ("af13", 14), ("af21", 18), ("af22", 20), ("af23", 22), ("af31", 26), ("af32", 28),
    ("af33", 30), ("af41", 34), ("af42", 36), ("af43", 38), ("cs1", 8), ("cs2", 16), ("cs3", 24), ("cs4", 32),
    ("cs5", 40), ("cs6", 48), ("cs7", 56), ("default", 0), ("ef", 46),
];

/// IP precedences.
#[rustfmt::skip]
pub const PRECEDENCES: &[(&str, i64)] = &[
    ("routine", 0), ("priority", 1), ("immediate", 2), ("flash", 3), ("flash-override", 4), ("critical", 5),
    ("internet", 6), ("network", 7),
];

/// Types of service.
#[rustfmt::skip]
pub const TYPES_OF_SERVICE: &[(&str, i64)] = &[
    ("normal", 0), ("min-monetary-cost", 1), ("max-reliability", 2), ("max-throughput", 4), ("min-delay", 8),
];
