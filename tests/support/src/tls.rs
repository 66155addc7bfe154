//! Certificates for servers and clients on loopback.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

/// A certificate authority that nobody else trusts.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// A certificate and its key.
#[derive(Clone)]
pub struct Certified {
    pub pem: String,
    pub der: Vec<u8>,
    pub key_pem: String,
}

impl Authority {
    pub fn generate() -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, "Test authority");
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, key()).expect("the authority can sign itself"))
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// `name` is a host name or an IP address.
    pub fn issue(&self, name: &str) -> Certified {
        let (params, key) = (CertificateParams::new([name.to_owned()]).expect("the name is valid"), key());
        let certificate = params.signed_by(&key, &self.0).expect("the authority can sign");
        Certified { pem: certificate.pem(), der: certificate.der().to_vec(), key_pem: key.serialize_pem() }
    }
}

impl Certified {
    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        #[expect(deprecated, reason = "ring is the one cryptography library of the workspace")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let key = PrivateKeyDer::from_pem_slice(self.key_pem.as_bytes()).expect("the key is in PEM");
        let config =
            rustls::ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions().and_then(|it| {
                it.with_no_client_auth().with_single_cert(vec![CertificateDer::from(self.der.clone())], key)
            });
        Arc::new(config.expect("the key fits the certificate")).into()
    }
}

fn key() -> KeyPair {
    KeyPair::generate().expect("a key can be made")
}
