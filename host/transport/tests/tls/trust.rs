use linecard_test_support::{Answer, Authority, WebServer, free_port};
use linecard_transport::Error;
use linecard_transport::https::{Request, Scheme, Session};
use linecard_transport::tls::{ClientCertificate, Pin, Target, Tls, Trust};

use crate::{LOOPBACK, target};

async fn visit(target: &Target) -> Result<u16, Error> {
    let session = Session::connect(target, &Scheme::default()).await?;
    Ok(session.send(&Request::get("/".parse()?)).await?.status)
}

fn named(mut target: Target, name: &str) -> Target {
    target.tls.as_mut().unwrap().server_name = Some(name.into());
    target
}

#[tokio::test]
async fn only_a_trusted_certificate_gets_the_password() {
    let authority = Authority::generate();
    let certified = authority.issue(LOOPBACK);
    let server = WebServer::start(&certified, |_| Answer::Status(200, String::new())).await;
    let pin = Pin::of(&certified.der);

    for trust in [Trust::default(), Trust::Authorities(Authority::generate().pem()), Trust::Pin(Pin::of(b"other"))] {
        let refusal = visit(&target(server.port, trust)).await.unwrap_err();
        assert!(
            matches!(&refusal, Error::UntrustedCertificate { found, .. } if *found == pin.to_string()),
            "{refusal}"
        );
    }
    assert!(server.take().is_empty());
    for trust in [Trust::Authorities(authority.pem()), Trust::Pin(pin), Trust::Anyone] {
        assert_eq!(visit(&target(server.port, trust)).await, Ok(200));
    }
}

#[tokio::test]
async fn the_server_name_is_checked_and_never_dialled() {
    let authority = Authority::generate();
    let server = WebServer::start(&authority.issue("leaf1.invalid"), |_| Answer::Status(200, String::new())).await;
    let trusting = target(server.port, Trust::Authorities(authority.pem()));

    let refusal = visit(&trusting).await.unwrap_err().to_string();
    assert!(refusal.contains(r#"not valid for name "127.0.0.1""#), "{refusal}");
    assert_eq!(visit(&named(trusting, "leaf1.invalid")).await, Ok(200));
    assert_eq!(server.take()[0].header("host"), format!("leaf1.invalid:{}", server.port));
}

#[tokio::test]
async fn unusable_material_is_found_before_dialling() {
    let (one, another) = (Authority::generate().issue("a"), Authority::generate().issue("a"));
    let client = |key: &str| Some(ClientCertificate { chain: one.pem.clone(), key: key.into() });
    for (tls, expected) in [
        (Tls { trust: Trust::Authorities("none".into()), ..Tls::default() }, "the CA is not"),
        (Tls { server_name: Some("a b".into()), ..Tls::default() }, "neither a host name"),
        (Tls { client: client("none"), ..Tls::default() }, "the client's key is not"),
        (Tls { client: client(&another.key_pem), ..Tls::default() }, "the client certificate is unusable"),
    ] {
        let target = Target { tls: Some(tls), ..target(free_port(), Trust::Anyone) };
        let refusal = target.check().unwrap_err();
        assert!(refusal.to_string().contains(expected), "{refusal}");
        assert_eq!(visit(&target).await, Err(refusal));
        assert!(!format!("{target:?}").contains("sesame") && !format!("{target:?}").contains("PRIVATE"));
    }
}
