use std::net::{IpAddr, SocketAddr};

use linecard_test_support::inputs::{around, like, seeded};
use proptest::prelude::*;

use super::{Host, MAX_HOST_BYTES, ServerUrl};

const HOST: &str = r"[a-z0-9.-]{1,12}|[a-z]{126,130}|192\.0\.2\.[0-9]|\[2001:db8::[0-9a-f]\]";

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn the_url_of_any_socket_is_read_back(address: IpAddr, port in 1..=u16::MAX, is_https: bool) {
        let url = ServerUrl::of(SocketAddr::new(address, port), is_https);
        assert_eq!(url.server(None, None).url.parse(), Ok(url));
    }

    #[test]
    fn a_url_means_the_same_to_an_http_library(text in around(like(&format!("https?://({HOST})(:[0-9]{{1,5}})?/?")))) {
        if let Ok(url) = text.parse::<ServerUrl>() {
            let spelled = url.server(None, None).url;
            let uri: http::Uri = spelled.parse().unwrap();
            assert_eq!((uri.host(), uri.port_u16(), uri.path()), (Some(url.host.0.as_str()), url.port, "/"));
            assert_eq!(spelled.parse(), Ok(url));
        }
    }

    #[test]
    fn a_host_is_short_and_plain(text in around(like(HOST))) {
        if let Ok(Host(host)) = text.parse() {
            assert!(host == text && (1..=MAX_HOST_BYTES).contains(&host.len()));
            assert!(host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:[]".contains(c)));
        }
    }
}
