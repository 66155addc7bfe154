//! The `http` import.

use linecard_transport::https::{Method, Request as HttpRequest, Response, Scheme};

use super::{Answer, Host};
use crate::StopReason;
use crate::bindings::{http, types};
use crate::link::{Effect, Link, Request, http_response};

impl http::Host for Host {
    async fn send(&mut self, request: http::Request) -> Answer<http::Response> {
        let mut request = self.permit(request)?;
        let effect = match self.setting.post_grants.iter().find_map(|grant| grant.admit(&request)) {
            Some(admitted) => {
                request.body = Some(admitted);
                Effect::Read
            }
            None if request.method == Method::Get => Effect::Read,
            None => Effect::Write,
        };
        let name = format!("{} {}", request.method, request.location.path());
        let reply = Host::send(self, Request::Http(request), effect, &name).await?;
        Ok(reply.and_then(|reply| match http_response(reply) {
            Some(Response { status, body }) => Ok(http::Response { status, body }),
            None => Err(types::Error::Failed("the recorded reply has no status".into())),
        }))
    }
}

impl Host {
    /// A family writer is held to the session's scheme, which is the platform's, as well as to its own.
    fn permit(&self, request: http::Request) -> Result<HttpRequest, StopReason> {
        let http::Request { method, path, content_type, accept, body } = request;
        let method = match method {
            http::Method::Get => Method::Get,
            http::Method::Post => Method::Post,
            http::Method::Put => Method::Put,
            http::Method::Patch => Method::Patch,
            http::Method::Delete => Method::Delete,
        };
        let forbid = |error| self.forbid(&format!("{method}: {error}"));
        let request = HttpRequest { method, location: path.try_into().map_err(forbid)?, content_type, accept, body };
        let sessions: Option<&Scheme> = self.setting.link.as_ref().and_then(Link::scheme);
        sessions.into_iter().chain([&self.setting.login]).try_for_each(|it| it.permit(&request)).map_err(forbid)?;
        Ok(request)
    }
}
