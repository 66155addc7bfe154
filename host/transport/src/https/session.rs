//! Staying logged in.

use std::net::IpAddr;
use std::time::Duration;

use http::{HeaderName, HeaderValue};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::client::{Client, Pass};
use super::{Request, Response, Scheme, TokenLogin, TokenRequest};
use crate::tls::{Account, Health, Target};
use crate::{Error, Reason, Refusal};

const UNAUTHORIZED: u16 = 401;
const FORBIDDEN: u16 = 403;
const LOGOUT_PATIENCE: Duration = Duration::from_secs(2);
/// A shorter token could turn up in configuration by chance.
const SHORTEST_MASKED_TOKEN: usize = 12;

/// A login to one device. Dropping it closes its connections.
pub struct Session {
    client: Client,
    target: Target,
    scheme: Scheme,
    health: Health,
    /// Held for the whole of a request: some devices lose settings when writes overlap.
    token: Mutex<Option<Token>>,
}

struct Token {
    text: String,
    header: (HeaderName, HeaderValue),
    issued: Instant,
}

impl Session {
    /// Under HTTP Basic the password is first tried by the first request, so see [`Session::failure`] after that.
    pub async fn connect(target: &Target, scheme: &Scheme) -> Result<Self, Error> {
        scheme.check().map_err(|fault| Error::InvalidTarget(format!("the login scheme is unusable: {fault}")))?;
        let mut session = Self {
            client: Client::connect(target).await?,
            target: target.clone(),
            scheme: scheme.clone(),
            health: Health::default(),
            token: Mutex::default(),
        };
        if let Some((login, account)) = session.token_login() {
            session.token = Mutex::new(Some(session.log_in(login, account).await?));
        }
        Ok(session)
    }

    pub fn peer_address(&self) -> IpAddr {
        self.client.peer().ip()
    }

    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// Why the session should be replaced: a rejected login, a refused certificate or a request with no reply.
    pub fn failure(&self) -> Option<Error> {
        self.health.failure()
    }

    /// Error statuses are responses, except for a rejected login and a redirect.
    pub async fn send(&self, request: &Request) -> Result<Response, Error> {
        self.scheme.permit(request)?;
        let password = self.target.account.as_ref().and_then(|account| account.enable_password.as_deref());
        let filled =
            self.scheme.enable.as_ref().zip(password).and_then(|(slot, password)| slot.filled(request, password));
        let request = filled.as_ref().unwrap_or(request);

        let mut token = self.token.lock().await;
        let exchange = async {
            let response = match self.token_login().filter(|(login, _)| login.covers(request)) {
                Some((login, account)) => self.send_with_token(request, login, account, &mut token).await?,
                None => {
                    self.client.exchange(request, self.target.account.as_ref().map_or(Pass::None, Pass::Basic)).await?
                }
            };
            if response.status == UNAUTHORIZED { Err(self.target.rejected()) } else { Ok(response) }
        };
        self.health.watch(exchange).await
    }

    /// Logs out, if the scheme says how.
    pub async fn close(&self) {
        let Some(token) = self.token.lock().await.take() else { return };
        if let Some((TokenLogin { logout: Some(logout), .. }, account)) = self.token_login() {
            // The token expires anyway.
            let request = logout.filled(account);
            tokio::time::timeout(LOGOUT_PATIENCE, self.client.exchange(&request, token.pass())).await.ok();
        }
    }

    fn token_login(&self) -> Option<(&TokenLogin, &Account)> {
        self.scheme.token.as_ref().zip(self.target.account.as_ref())
    }

    async fn send_with_token(
        &self,
        request: &Request,
        login: &TokenLogin,
        account: &Account,
        held: &mut Option<Token>,
    ) -> Result<Response, Error> {
        let kept = match held.take() {
            Some(token) if token.issued.elapsed() < login.refresh_after => Some(token),
            Some(token) => self.refresh(login, account, &token).await,
            None => None,
        };
        if let Some(token) = kept {
            let response = self.present(request, held.insert(token)).await?;
            // A request that was turned away was not carried out, so even a write can go again.
            if !matches!(response.status, UNAUTHORIZED | FORBIDDEN) {
                return Ok(response);
            }
        }
        let token = self.log_in(login, account).await?;
        self.present(request, held.insert(token)).await
    }

    async fn present(&self, request: &Request, token: &Token) -> Result<Response, Error> {
        let mut response = self.client.exchange(request, token.pass()).await?;
        if token.text.len() >= SHORTEST_MASKED_TOKEN {
            for form in [token.text.clone(), token.text.replace('/', "\\/")] {
                if response.body.contains(&form) {
                    response.body = response.body.replace(&form, "(secret)");
                }
            }
        }
        Ok(response)
    }

    /// The reply is never quoted, since it may echo the password.
    async fn log_in(&self, login: &TokenLogin, account: &Account) -> Result<Token, Error> {
        let Response { status, body } = self.client.exchange(&login.login.request.filled(account), Pass::None).await?;
        match status {
            UNAUTHORIZED | FORBIDDEN => Err(self.target.rejected()),
            429 | 500.. => {
                let reason = Reason { tag: format!("HTTP {status} at login"), ..Reason::default() };
                Err(Error::Busy(Refusal { reasons: vec![reason] }))
            }
            _ => Token::issued(login, &login.login, &body).ok_or_else(|| {
                let TokenRequest { request, token_at } = &login.login;
                Error::Protocol(format!("{} answered {status} with no usable token at {token_at}", request.location))
            }),
        }
    }

    /// Whatever goes wrong here, a new login is the remedy.
    async fn refresh(&self, login: &TokenLogin, account: &Account, old: &Token) -> Option<Token> {
        let refresh = login.refresh.as_ref()?;
        let response = self.client.exchange(&refresh.request.filled(account), old.pass()).await.ok()?;
        Token::issued(login, refresh, &response.body)
    }
}

impl Token {
    fn issued(login: &TokenLogin, by: &TokenRequest, reply: &str) -> Option<Self> {
        let text = by.token_in(reply)?;
        Some(Self { header: login.carrier.header(&text)?, text, issued: Instant::now() })
    }

    fn pass(&self) -> Pass<'_> {
        Pass::Header(&self.header)
    }
}
