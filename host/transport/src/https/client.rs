//! One request and its reply, within limits.

use std::net::SocketAddr;

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderName, HeaderValue};
use reqwest::{RequestBuilder, Url, redirect, retry};
use tokio::io::AsyncWriteExt as _;

use super::{MAX_REPLY_BYTES, Method, Request, Response};
use crate::tls::{Account, Dialer, Target};
use crate::{Deadline, Deadlines, Error, Reason, Refusal};

pub(super) struct Client {
    http: reqwest::Client,
    origin: Url,
    dialer: Dialer,
    deadlines: Deadlines,
}

/// What a request shows to get in.
#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    None,
    Basic(&'a Account),
    Header(&'a (HeaderName, HeaderValue)),
}

impl Client {
    /// Shakes hands once, so that a wrong address or certificate shows before any request.
    pub(super) async fn connect(target: &Target) -> Result<Self, Error> {
        let (dialer, mut trial) = Dialer::open(target, "http/1.1").await?;
        // A goodbye that fails harms nothing.
        trial.shutdown().await.ok();

        let builder = reqwest::Client::builder()
            .user_agent(concat!("linecard/", env!("CARGO_PKG_VERSION")))
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .http1_only()
            .http1_title_case_headers()
            .pool_max_idle_per_host(1)
            .connect_timeout(target.deadlines.connect);
        let origin = origin(&dialer)?;
        let builder = match origin.domain() {
            Some(name) => builder.resolve(name, dialer.peer),
            None => builder,
        };
        let builder = builder.tls_backend_preconfigured(dialer.tls_config()?);
        let http = builder.build().map_err(|error| Error::InvalidTarget(error.to_string()))?;
        Ok(Self { http, origin, dialer, deadlines: target.deadlines })
    }

    pub(super) fn peer(&self) -> SocketAddr {
        self.dialer.peer
    }

    /// A GET goes a second time if its connection is lost, as when the device closes an idle one just then.
    pub(super) async fn exchange(&self, request: &Request, pass: Pass<'_>) -> Result<Response, Error> {
        let attempts = async {
            match self.attempt(request, pass).await {
                Err(Error::Unreachable(_)) if request.method == Method::Get => self.attempt(request, pass).await,
                outcome => outcome,
            }
        };
        self.deadlines.enforce(Deadline::Operation, attempts).await
    }

    async fn attempt(&self, request: &Request, pass: Pass<'_>) -> Result<Response, Error> {
        let mut reply = self.patiently(self.build(request, pass).send()).await?;
        if reply.status().is_redirection() {
            let message = Some("redirects are not followed".into());
            let reason = Reason { tag: format!("HTTP {}", reply.status()), message, ..Reason::default() };
            return Err(Error::Refused(Refusal { reasons: vec![reason] }));
        }
        let mut body = Vec::new();
        while let Some(piece) = self.patiently(reply.chunk()).await? {
            if body.len() + piece.len() > MAX_REPLY_BYTES {
                return Err(Error::TooLarge { limit: MAX_REPLY_BYTES });
            }
            body.extend_from_slice(&piece);
        }
        let body = String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        Ok(Response { status: reply.status().as_u16(), body })
    }

    fn build(&self, request: &Request, pass: Pass<'_>) -> RequestBuilder {
        let mut url = self.origin.clone();
        url.set_path(request.location.path());
        url.set_query(request.location.query());
        let mut builder = self.http.request(request.method.into(), url);
        if let Some(accept) = &request.accept {
            builder = builder.header(ACCEPT, accept);
        }
        if let Some(body) = &request.body {
            builder = builder.header(CONTENT_TYPE, request.content_type()).body(body.clone());
        }
        match pass {
            Pass::None => builder,
            Pass::Basic(account) => builder.basic_auth(&account.username, Some(&account.password)),
            Pass::Header((name, value)) => builder.header(name, value),
        }
    }

    async fn patiently<T>(&self, step: impl Future<Output = reqwest::Result<T>>) -> Result<T, Error> {
        let step = async { step.await.map_err(|error| self.dialer.lost(&error.without_url())) };
        self.deadlines.enforce(Deadline::Idle, step).await
    }
}

/// A URL may take a host name such as `0x7f000001` for an address, which would then be dialled.
fn origin(dialer: &Dialer) -> Result<Url, Error> {
    let text = dialer.origin();
    let is_the_peer = |url: &Url| url.domain().is_some() || text.ends_with(&format!("//{}", dialer.peer));
    Url::parse(&text)
        .ok()
        .filter(is_the_peer)
        .ok_or_else(|| Error::InvalidTarget(format!("{text} is not a usable URL")))
}
