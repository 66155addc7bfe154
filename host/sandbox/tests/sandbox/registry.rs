use std::fs;

use linecard_sandbox::source::{Access, Login, Pulled, Repository, SourceError};
use linecard_sandbox::{LoadError, MAX_COMPONENT_BYTES, digest};
use linecard_test_support::{Authority, Registry, misfit};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt as _, AsyncWriteExt as _};
use tokio::net::TcpListener;

use crate::harness::sandbox;

pub(crate) const WASM: &str = "application/wasm";

pub(crate) async fn open(reference: &str) -> Repository {
    Repository::open(reference.parse().unwrap(), &Access { plain_http: true, ..Access::default() }).await.unwrap()
}

async fn pull(registry: &Registry, name: &str) -> Result<Pulled, SourceError> {
    open(&registry.reference(name)).await.pull(None).await
}

#[tokio::test]
async fn oras_reads_what_we_push_as_the_standard_layout() {
    let Some(registry) = Registry::start().await else { return };
    let reference = registry.reference("misfit:1");
    let repository = open(&reference).await;
    let pushed = repository.push(sandbox(), misfit().to_vec()).await.unwrap();
    assert_eq!(registry.oras(&["resolve", &reference]).trim(), pushed);
    assert_eq!(repository.push(sandbox(), misfit().to_vec()).await.unwrap(), pushed);

    let fetch = |what| serde_json::from_str::<Value>(&registry.oras(&["manifest", what, &reference])).unwrap();
    let (manifest, config) = (fetch("fetch"), fetch("fetch-config"));
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    assert_eq!((&manifest["layers"][0]["mediaType"], &manifest["layers"][1]), (&json!(WASM), &Value::Null));
    assert_eq!((&config["architecture"], &config["os"]), (&json!("wasm"), &json!("wasip2")));
    assert_eq!(config["layerDigests"], json!([digest(misfit())]));

    let folder = tempfile::tempdir().unwrap();
    registry.oras(&["pull", &reference, "--output", folder.path().to_str().unwrap()]);
    assert_eq!(fs::read(folder.path().join("misfit.wasm")).unwrap(), misfit());
    assert_eq!(repository.push(sandbox(), b"text".to_vec()).await, Err(LoadError::NotWasm.into()));
}

#[tokio::test]
async fn we_read_what_oras_pushes_in_each_layout() {
    let Some(registry) = Registry::start().await else { return };
    let older = ["application/vnd.wasm.content.layer.v1+wasm", "application/vnd.module.wasm.content.layer.v1+wasm"];
    for layer_type in [WASM].into_iter().chain(older) {
        let pushed = registry.oras_push("misfit:1", misfit(), layer_type);
        let pulled = pull(&registry, "misfit:1").await.unwrap();
        assert_eq!((pulled.manifest_digest, digest(&pulled.bytes)), (pushed, digest(misfit())));
    }
    registry.oras_push("misfit:1", misfit(), "text/plain");
    let error = pull(&registry, "misfit:1").await.unwrap_err();
    assert!(error.to_string().ends_with(r#"it needs one application/wasm layer, and has ["text/plain"]"#), "{error}");
}

#[tokio::test]
async fn a_tag_moves_and_a_pin_does_not() {
    let Some(registry) = Registry::start().await else { return };
    let polled = open(&registry.reference("acme:1")).await;
    let first = registry.oras_push("acme:1", b"first", WASM);
    assert_eq!(polled.resolve().await.unwrap(), first);
    let second = registry.oras_push("acme:1", b"second", WASM);
    assert_eq!(polled.resolve().await.unwrap(), second);
    assert_eq!(pull(&registry, &format!("acme:1@{first}")).await.unwrap().bytes, b"first");

    for absent in ["acme:2", "other:1", &format!("acme:1@{}", digest(b""))] {
        assert_eq!(pull(&registry, absent).await.unwrap_err(), SourceError::NotFound, "{absent}");
        assert_eq!(open(&registry.reference(absent)).await.resolve().await, Err(SourceError::NotFound));
    }
}

#[tokio::test]
async fn content_that_was_changed_in_the_registry_is_refused() {
    let Some(registry) = Registry::start().await else { return };
    let pinned = registry.oras_push("acme:1", b"genuine", WASM);
    for (content, reason) in
        [("altered", "WrongDigest"), ("genu", "WrongDigest"), ("genuine and more", "RegistryError")]
    {
        fs::write(registry.stored(&digest(b"genuine")), content).unwrap();
        assert_eq!(pull(&registry, "acme:1").await.unwrap_err().reason(), reason, "{content}");
    }
    let other = registry.oras_push("acme:2", b"another", WASM);
    fs::copy(registry.stored(&other), registry.stored(&pinned)).unwrap();
    let error = pull(&registry, &format!("acme@{pinned}")).await.unwrap_err();
    assert_eq!(error, SourceError::WrongDigest { expected: pinned, found: other });
}

#[tokio::test]
async fn an_oversized_layer_is_refused() {
    let Some(registry) = Registry::start().await else { return };
    registry.oras_push("acme:1", &vec![0; MAX_COMPONENT_BYTES + 1], WASM);
    let error = pull(&registry, "acme:1").await.unwrap_err();
    assert_eq!(error.to_string(), "the component is larger than the limit of 64 MiB");
}

#[tokio::test]
async fn plain_http_is_never_a_fallback_and_a_dead_registry_is_named() {
    let Some(registry) = Registry::start().await else { return };
    registry.oras_push("acme:1", b"first", WASM);
    let reference = registry.reference("acme:1");
    let secure = Repository::open(reference.parse().unwrap(), &Access::default()).await.unwrap();
    assert_eq!(secure.pull(None).await.unwrap_err().reason(), "RegistryUnreachable");

    drop(registry);
    let error = open(&reference).await.pull(None).await.unwrap_err().to_string();
    assert!(error.starts_with("the registry cannot be reached: Connection refused"), "{error}");
}

#[tokio::test]
async fn a_private_registry_needs_its_ca_and_a_login() {
    let authority = Authority::generate();
    let server = authority.issue("127.0.0.1");
    let Some(registry) = Registry::start_private(&server.pem, &server.key_pem).await else { return };
    let reference = registry.reference("misfit:1").parse().unwrap();
    let entry = json!({"username": Registry::USERNAME, "password": Registry::PASSWORD});
    let secret = json!({"auths": {format!("127.0.0.1:{}", registry.port): entry}}).to_string();
    let login = Login::from_docker_config(secret.as_bytes(), &reference).unwrap();
    let access = Access { login, ca: Some(authority.pem()), plain_http: false };
    let repository = Repository::open(reference.clone(), &access).await.unwrap();
    repository.push(sandbox(), misfit().to_vec()).await.unwrap();
    assert_eq!(repository.pull(None).await.unwrap().bytes, misfit());

    let wrong = Some(Login { username: Registry::USERNAME.into(), password: "wrong".into() });
    for (access, reason) in [
        (Access { login: None, ..access.clone() }, "Unauthorized"),
        (Access { login: wrong, ..access.clone() }, "Unauthorized"),
        (Access { ca: None, ..access.clone() }, "RegistryUnreachable"),
        (Access { ca: Some("not PEM".into()), ..access.clone() }, "BadCa"),
    ] {
        let pulled = async { Repository::open(reference.clone(), &access).await?.pull(None).await };
        assert_eq!(pulled.await.unwrap_err().reason(), reason, "{access:?}");
    }
}

/// Debian's registry issues no tokens by itself, so this one is ours. It has one manifest, for the token `good`.
async fn token_registry(token: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            let mut request = Vec::new();
            while !request.ends_with(b"\r\n\r\n") {
                request.push(stream.read_u8().await.unwrap());
            }
            let request = String::from_utf8(request).unwrap();
            let (head, body) = if request.starts_with("GET /token") {
                ("200 OK".to_owned(), json!({"token": token}).to_string())
            } else if request.contains("Bearer good") {
                (format!("200 OK\r\nDocker-Content-Digest: {}", digest(b"")), String::new())
            } else {
                (
                    format!("401 Unauthorized\r\nWWW-Authenticate: Bearer realm=\"http://{address}/token\""),
                    String::new(),
                )
            };
            let reply = format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
            stream.write_all(reply.as_bytes()).await.unwrap();
        }
    });
    format!("{address}/acme:1")
}

#[tokio::test]
async fn a_token_is_used_and_a_malformed_one_is_an_error() {
    assert_eq!(open(&token_registry("good").await).await.resolve().await, Ok(digest(b"")));
    assert_eq!(open(&token_registry("bad\n").await).await.resolve().await.unwrap_err().reason(), "RegistryError");
}
