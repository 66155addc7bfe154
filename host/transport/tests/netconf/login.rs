use linecard_test_support::free_port;
use linecard_transport::netconf::Session;
use linecard_transport::{Credential, Error, Target};
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::RsaKeypair;
use russh::keys::{Algorithm, EcdsaCurve, HashAlg, PrivateKey};
use russh::{MethodKind, cipher, kex, mac};

use crate::device::{Device, PASSWORD, key, loopback};
use crate::peer::BASE_1_1;

fn fingerprint(key: &PrivateKey) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}

#[tokio::test]
async fn a_password_is_shown_once_whichever_methods_the_device_offers() {
    use MethodKind::{KeyboardInteractive, Password};
    for methods in [&[Password][..], &[KeyboardInteractive], &[KeyboardInteractive, Password]] {
        let device = Device::start(|config| config.methods = methods.into()).await;
        let wrong = Target { credential: Credential::Password("wrong".into()), ..device.target() };
        assert_eq!(Session::connect(&wrong).await.unwrap_err(), Error::LoginRejected { username: "admin".into() });
        assert_eq!(device.credentials_seen(), 1, "{methods:?}");

        let (session, _peer) = device.connect(&device.target(), &[BASE_1_1]).await;
        assert!(session.is_open());
        assert_eq!(device.credentials_seen(), 2, "{methods:?}");
    }
}

#[tokio::test]
async fn a_device_that_takes_only_keys_is_not_shown_the_password() {
    let device = Device::start(|config| config.methods = [MethodKind::PublicKey][..].into()).await;
    let error = Session::connect(&device.target()).await.unwrap_err();
    assert_eq!(error.to_string(), "the device does not offer login by password");
    assert_eq!(device.credentials_seen(), 0);
}

#[tokio::test]
async fn the_key_seen_on_first_use_works_as_a_pin() {
    let device = Device::start(|_| {}).await;
    let (first, _peer) = device.connect(&device.target(), &[BASE_1_1]).await;
    assert_eq!(first.host_key(), fingerprint(&key(0)));
    assert!(first.peer_address().is_loopback());

    let pinned = Target { host_key: Some(first.host_key().into()), ..device.target() };
    assert!(device.connect(&pinned, &[BASE_1_1]).await.0.is_open());
}

#[tokio::test]
async fn a_changed_host_key_stops_the_login_before_the_password_is_sent() {
    let device = Device::start(|_| {}).await;
    for pin in [fingerprint(&key(1)), key(1).public_key().to_openssh().unwrap()] {
        let error = Session::connect(&Target { host_key: Some(pin), ..device.target() }).await.unwrap_err();
        assert_eq!(error, Error::HostKeyChanged { expected: fingerprint(&key(1)), found: fingerprint(&key(0)) });
    }
    assert_eq!(device.credentials_seen(), 0);
}

#[tokio::test]
async fn a_device_with_several_keys_is_asked_for_the_pinned_kind() {
    let second = PrivateKey::random(&mut rand::rng(), Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 }).unwrap();
    let device = Device::start(|config| config.keys.push(second.clone())).await;
    let target = Target { host_key: Some(second.public_key().to_openssh().unwrap()), ..device.target() };
    assert_eq!(device.connect(&target, &[BASE_1_1]).await.0.host_key(), fingerprint(&second));
}

#[tokio::test]
async fn old_algorithms_are_named_in_the_error_and_work_once_opted_in() {
    let device = Device::start(|config| {
        config.preferred.kex = vec![kex::DH_G14_SHA1].into();
        config.preferred.cipher = vec![cipher::AES_128_CBC].into();
        config.preferred.mac = vec![mac::HMAC_SHA1].into();
    })
    .await;
    let error = Session::connect(&device.target()).await.unwrap_err();
    let expected = "no SSH key exchange algorithm in common: \
        the device offers diffie-hellman-group14-sha1; we offer curve25519-sha256, ";
    assert!(error.to_string().starts_with(expected), "{error}");
    assert_matches!(error, Error::NoCommonAlgorithm { ours, .. } if !ours.iter().any(|name| name.ends_with("sha1")));

    let opted_in = Target { legacy_algorithms: true, ..device.target() };
    assert!(device.connect(&opted_in, &[BASE_1_1]).await.0.is_open());
}

#[tokio::test]
async fn rsa_keys_work_at_both_ends_and_with_sha_1_only_once_opted_in() {
    let rsa = PrivateKey::from(RsaKeypair::random(&mut rand::rng(), 2048).unwrap());
    let credential = Credential::Key { pem: rsa.to_openssh(LineEnding::LF).unwrap().to_string(), passphrase: None };
    for hash in [Some(HashAlg::Sha256), None] {
        let device = Device::start(|config| {
            config.keys = vec![rsa.clone()];
            config.preferred.key = vec![Algorithm::Rsa { hash }].into();
        })
        .await;
        let mut target =
            Target { credential: credential.clone(), host_key: Some(fingerprint(&rsa)), ..device.target() };
        if hash.is_none() {
            assert_matches!(Session::connect(&target).await, Err(Error::NoCommonAlgorithm { purpose: "host key", .. }));
            target.legacy_algorithms = true;
        }
        assert!(device.connect(&target, &[BASE_1_1]).await.0.is_open());
    }
}

#[tokio::test]
async fn an_unusable_key_or_pin_is_reported_without_dialling() {
    let nowhere = loopback(free_port());
    let sealed = key(2).encrypt(&mut rand::rng(), "open sesame").unwrap().to_openssh(LineEnding::LF).unwrap();
    let with_key =
        |pem: &str| Target { credential: Credential::Key { pem: pem.into(), passphrase: None }, ..nowhere.clone() };
    for (target, cause) in [
        (with_key("not a key"), "the private key cannot be read"),
        (with_key(&sealed), "needs a passphrase"),
        (Target { host_key: Some("SHA256:short".into()), ..nowhere.clone() }, "neither a SHA256: fingerprint"),
        (Target { host_key: Some(String::new()), ..nowhere.clone() }, "neither a SHA256: fingerprint"),
    ] {
        assert_matches!(Session::connect(&target).await, Err(Error::InvalidTarget(text)) if text.contains(cause));
    }
}

#[tokio::test]
async fn a_dead_device_is_named() {
    let target = loopback(free_port());
    let start = format!("cannot connect to 127.0.0.1 port {}: ", target.port);
    assert_matches!(Session::connect(&target).await, Err(Error::Unreachable(text)) if text.starts_with(&start));
}

#[test]
fn debug_output_hides_the_credential() {
    let key = Credential::Key { pem: PASSWORD.into(), passphrase: Some(PASSWORD.into()) };
    assert!(!format!("{:?} {key:?}", loopback(830)).contains(PASSWORD));
}
