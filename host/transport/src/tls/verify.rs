//! Judges a device's certificate, during the handshake and so before any credential is sent.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{Resumption, verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::{Pin, Tls, Trust};
use crate::Error;

#[expect(deprecated, reason = "the Kubernetes and SSH clients use ring, and one such library is enough")]
static CRYPTO: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| Arc::new(crypto::ring::default_provider()));

static SYSTEM_ROOTS: LazyLock<Arc<RootCertStore>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    Arc::new(roots)
});

#[derive(Debug)]
pub(super) struct Verifier {
    pub(super) name: ServerName<'static>,
    rule: Rule,
    /// Libraries above bury the cause of a failed handshake, so it is kept here.
    refusal: Mutex<Option<Error>>,
}

#[derive(Debug)]
enum Rule {
    IssuedBy(Arc<RootCertStore>),
    Is(Pin),
    Any,
    Nothing,
}

impl Verifier {
    pub(super) fn new(tls: &Tls, address: &str) -> Result<Arc<Self>, Error> {
        let name = tls.server_name.as_deref().unwrap_or(address);
        let name = ServerName::try_from(name.to_owned())
            .map_err(|_| Error::InvalidTarget(format!("{name:?} is neither a host name nor an IP address")))?;
        let rule = match &tls.trust {
            Trust::System => Rule::IssuedBy(Arc::clone(&SYSTEM_ROOTS)),
            Trust::Authorities(pem) => Rule::IssuedBy(Arc::new(authorities(pem)?)),
            Trust::Pin(pin) => Rule::Is(*pin),
            Trust::FirstUse => Rule::Nothing,
            Trust::Anyone => Rule::Any,
        };
        Ok(Arc::new(Self { name, rule, refusal: Mutex::default() }))
    }

    pub(super) fn config(self: Arc<Self>, tls: &Tls) -> Result<ClientConfig, Error> {
        let builder = ClientConfig::builder_with_provider(Arc::clone(&CRYPTO))
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::InvalidTarget(error.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(self);
        let mut config = match &tls.client {
            None => builder.with_no_client_auth(),
            Some(client) => {
                // The parser's own message could quote the key.
                let key = PrivateKeyDer::from_pem_slice(client.key.as_bytes())
                    .map_err(|_| Error::InvalidTarget("the client's key is not an unencrypted key in PEM".into()))?;
                builder
                    .with_client_auth_cert(certificates(&client.chain, "the client certificate")?, key)
                    .map_err(|error| Error::InvalidTarget(format!("the client certificate is unusable: {error}")))?
            }
        };
        // A resumed session shows no certificate, and its cache costs memory for every device.
        config.resumption = Resumption::disabled();
        Ok(config)
    }

    pub(super) fn take_refusal(&self) -> Option<Error> {
        self.refusal.lock().take()
    }

    fn judge(&self, leaf: &CertificateDer<'_>, chain: &[CertificateDer<'_>], now: UnixTime) -> Result<(), String> {
        match &self.rule {
            Rule::IssuedBy(roots) => {
                let algorithms = CRYPTO.signature_verification_algorithms.all;
                let parsed = ParsedCertificate::try_from(leaf).map_err(explain)?;
                verify_server_cert_signed_by_trust_anchor(&parsed, roots, chain, now, algorithms).map_err(explain)?;
                verify_server_name(&parsed, &self.name).map_err(explain)
            }
            Rule::Is(pin) if *pin != Pin::of(leaf) => Err(format!("the pinned one is {pin}")),
            Rule::Is(_) | Rule::Any => Ok(()),
            Rule::Nothing => Err("it has not been seen before".into()),
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        _dialled: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.judge(leaf, chain, now).map(|()| ServerCertVerified::assertion()).map_err(|reason| {
            *self.refusal.lock() = Some(Error::UntrustedCertificate { found: Pin::of(leaf).to_string(), reason });
            CertificateError::ApplicationVerificationFailure.into()
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &CRYPTO.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &CRYPTO.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        CRYPTO.signature_verification_algorithms.supported_schemes()
    }
}

fn explain(error: rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => "no trusted authority issued it".into(),
        rustls::Error::InvalidCertificate(cause) => cause.to_string(),
        other => other.to_string(),
    }
}

fn authorities(pem: &str) -> Result<RootCertStore, Error> {
    let mut roots = RootCertStore::empty();
    for certificate in certificates(pem, "the CA")? {
        roots.add(certificate).map_err(|error| Error::InvalidTarget(format!("the CA is unusable: {error}")))?;
    }
    Ok(roots)
}

fn certificates(pem: &str, what: &str) -> Result<Vec<CertificateDer<'static>>, Error> {
    let parsed = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
    let found = parsed.ok().filter(|certificates| !certificates.is_empty());
    found.ok_or_else(|| Error::InvalidTarget(format!("{what} is not one or more certificates in PEM")))
}
