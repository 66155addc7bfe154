//! Logging in. The credential is presented at most once a connection, because devices count failures and lock accounts.

use std::sync::Arc;

use russh::MethodKind;
use russh::client::{AuthResult, KeyboardInteractiveAuthResponse as Challenge};
use russh::keys::{self, HashAlg, PrivateKey, PrivateKeyWithHashAlg};

use super::{Client, connection_lost};
use crate::{Credential, Error, Target};

/// PAM sends rounds with nothing to answer before and after the password.
const MAX_CHALLENGES: usize = 8;

/// A credential that is ready to present.
pub(super) enum Login<'a> {
    Password(&'a str),
    Key(Arc<PrivateKey>),
}

impl<'a> Login<'a> {
    pub(super) async fn prepare(credential: &'a Credential) -> Result<Self, Error> {
        match credential {
            Credential::Password(password) => Ok(Self::Password(password)),
            Credential::Key { pem, passphrase } => Ok(Self::Key(decode(pem.clone(), passphrase.clone()).await?.into())),
        }
    }

    pub(super) async fn present(self, client: &mut Client, target: &Target) -> Result<(), Error> {
        let accepted = match self {
            Self::Password(password) => by_password(client, &target.username, password).await?,
            Self::Key(key) => by_key(client, target, key).await?,
        };
        if accepted { Ok(()) } else { Err(Error::LoginRejected { username: target.username.clone() }) }
    }
}

async fn decode(pem: String, passphrase: Option<String>) -> Result<PrivateKey, Error> {
    let unusable = |cause: String| Error::InvalidTarget(format!("the private key cannot be read: {cause}"));
    // Deriving a key from a passphrase is slow by design.
    match tokio::task::spawn_blocking(move || keys::decode_secret_key(&pem, passphrase.as_deref())).await {
        Ok(Ok(key)) => Ok(key),
        Ok(Err(keys::Error::KeyIsEncrypted)) => Err(unusable("it needs a passphrase".into())),
        Ok(Err(error)) => Err(unusable(format!("it is damaged, or the passphrase is wrong ({error})"))),
        Err(error) => Err(unusable(error.to_string())),
    }
}

async fn by_key(client: &mut Client, target: &Target, key: Arc<PrivateKey>) -> Result<bool, Error> {
    let mut hash = None;
    if key.algorithm().is_rsa() {
        // No hash means SHA-1, which is all that a device too old to list its algorithms may know.
        let fallback = (!target.legacy_algorithms).then_some(HashAlg::Sha256);
        hash = client.best_supported_rsa_hash().await?.flatten().or(fallback);
    }
    Ok(client.authenticate_publickey(&target.username, PrivateKeyWithHashAlg::new(key, hash)).await?.success())
}

async fn by_password(client: &mut Client, username: &str, password: &str) -> Result<bool, Error> {
    // Asking with no credential is how a client learns the methods (RFC 4252, section 5.2).
    let AuthResult::Failure { remaining_methods: methods, .. } = client.authenticate_none(username).await? else {
        return Ok(true);
    };
    if methods.contains(&MethodKind::Password) {
        Ok(client.authenticate_password(username, password).await?.success())
    } else if methods.contains(&MethodKind::KeyboardInteractive) {
        by_challenge(client, username, password).await
    } else if client.is_closed() {
        Err(connection_lost())
    } else {
        Err(Error::Unsupported("login by password".into()))
    }
}

/// Answers the first hidden prompt with the password. A second is a retry, a new password or another factor.
async fn by_challenge(client: &mut Client, username: &str, password: &str) -> Result<bool, Error> {
    let mut unsent = Some(password);
    let mut challenge = client.authenticate_keyboard_interactive_start(username, None).await?;
    for _ in 0..MAX_CHALLENGES {
        let answers = match challenge {
            Challenge::Success => return Ok(true),
            Challenge::Failure { .. } => return Ok(false),
            Challenge::InfoRequest { prompts, .. } => match (prompts.as_slice(), unsent) {
                ([], _) => Vec::new(),
                ([prompt], Some(password)) if !prompt.echo => {
                    unsent = None;
                    vec![password.to_owned()]
                }
                _ => return Ok(false),
            },
        };
        challenge = match client.authenticate_keyboard_interactive_respond(answers).await {
            Ok(next) => next,
            // Some devices answer a wrong password by hanging up.
            Err(_) if unsent.is_none() => return Ok(false),
            Err(error) => return Err(error.into()),
        };
    }
    Ok(false)
}
