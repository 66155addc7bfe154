//! The errors of NX-API REST.

use hyper::StatusCode;
use serde_json::{Value, json};

#[derive(Debug)]
pub(super) struct Refusal {
    pub status: StatusCode,
    code: u16,
    text: String,
}

impl Refusal {
    fn coded(code: u16, text: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, text }
    }

    /// For errors whose code no source gives. It repeats the HTTP status.
    pub(super) fn with_status(status: StatusCode, text: impl Into<String>) -> Self {
        Self { status, code: status.as_u16(), text: text.into() }
    }

    pub(super) fn malformed(text: impl Into<String>) -> Self {
        Self::with_status(StatusCode::BAD_REQUEST, text)
    }

    /// The feature's own process says no.
    pub(super) fn back_end(message: &str, dn: &str) -> Self {
        Self::coded(1, format!("ERROR: {message}\nfaulty_dn={dn}"))
    }

    pub(super) fn unknown_class(class: &str) -> Self {
        Self::coded(17, format!("Unknown class {class}"))
    }

    pub(super) fn unknown_property(class: &str, property: &str) -> Self {
        Self::malformed(format!("unknown attribute '{property}' in element '{class}'"))
    }

    pub(super) fn missing_parent(dn: &str) -> Self {
        Self::coded(102, format!("configured object ((Dn0)) not found Dn0={dn}, "))
    }

    pub(super) fn permanent(class: &str) -> Self {
        Self::coded(107, format!("Cannot delete object of class:{class}"))
    }

    pub(super) fn body(&self) -> Value {
        json!({"imdata": [{"error": {"attributes": {"code": self.code.to_string(), "text": self.text}}}]})
    }
}

impl From<Refusal> for crate::Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.text)
    }
}
