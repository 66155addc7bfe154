//! A provider's HTTPS session, straight to a lab device.

use linecard_e2e::block_on;
use linecard_lab::Login;
use linecard_sdk::Error;
use linecard_sdk::http::{Method, Request, Response, Session};

pub(crate) struct Web {
    client: reqwest::Client,
    login: Login,
    pub(crate) cookie: String,
}

impl Web {
    pub(crate) fn new(login: Login) -> Self {
        linecard_e2e::use_ring();
        let client = reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build().unwrap();
        Self { client, login, cookie: String::new() }
    }
}

impl Session for Web {
    fn send(&self, request: &Request) -> Result<Response, Error> {
        let method = if request.method == Method::Get { reqwest::Method::GET } else { reqwest::Method::POST };
        let request = (self.client.request(method, format!("https://{}{}", self.login.address, request.path)))
            .basic_auth(&self.login.username, Some(&self.login.password))
            .header("cookie", &self.cookie)
            .body(request.body.clone().unwrap_or_default());
        let exchange = async {
            let response = request.send().await?;
            Ok(Response { status: response.status().as_u16(), body: response.text().await? })
        };
        block_on(exchange).map_err(|error: reqwest::Error| Error::Unreachable(error.to_string()))
    }
}
