//! Where switches reach the operator. These go into scripts and DHCP options, so they are held to plain characters.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use linecard_sandbox::boot::Server;

/// Leaves room for a script's path within a DHCP option.
const MAX_HOST_BYTES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl {
    is_https: bool,
    host: Host,
    port: Option<u16>,
}

/// A host name, an IPv4 address, or an IPv6 address in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host(String);

impl ServerUrl {
    pub(crate) fn of(address: SocketAddr, is_https: bool) -> Self {
        let host = match address.ip().to_canonical() {
            IpAddr::V4(ip) => ip.to_string(),
            IpAddr::V6(ip) => format!("[{ip}]"),
        };
        Self { is_https, host: Host(host), port: Some(address.port()) }
    }

    pub(crate) fn is_https(&self) -> bool {
        self.is_https
    }

    /// TFTP is on the same host unless another is given.
    pub fn server(&self, tftp_host: Option<&Host>, authorities: Option<String>) -> Server {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let url = format!("{}://{}{port}", if self.is_https { "https" } else { "http" }, self.host.0);
        Server { url, tftp_host: tftp_host.unwrap_or(&self.host).0.clone(), authorities }
    }
}

impl FromStr for ServerUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected http:// or https://, a host and perhaps a port, and nothing more";
        let (is_https, rest) = match text.strip_suffix('/').unwrap_or(text).split_once("://") {
            Some(("http", rest)) => (false, rest),
            Some(("https", rest)) => (true, rest),
            _ => return Err(EXPECTED),
        };
        let (host, port) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().ok().filter(|port| *port != 0).ok_or(EXPECTED)?)),
            None => (rest, None),
        };
        Ok(Self { is_https, host: host.parse().map_err(|_| EXPECTED)?, port })
    }
}

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_sound = match text.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)),
        };
        let fits = is_sound && (1..=MAX_HOST_BYTES).contains(&text.len());
        fits.then(|| Self(text.to_owned())).ok_or("expected a host name or an IP address, without a port")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scheme_a_host_and_a_port_parse() {
        let url = |text: &str| text.parse::<ServerUrl>().map(|it| it.server(None, None).url);
        for good in ["http://a.example", "https://192.0.2.1:8443", "http://[2001:db8::1]", "http://[::1]:80"] {
            assert_eq!(url(&format!("{good}/")).as_deref(), Ok(good));
        }
        for bad in ["a", "ftp://a", "http://", "http://a/b", "http://a:0", "http://u@a", "http://a'b", "http://::1"] {
            assert!(url(bad).is_err(), "{bad}");
        }
    }
}

#[cfg(test)]
mod properties;
