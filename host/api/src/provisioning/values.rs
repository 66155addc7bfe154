//! Text that ends up in boot scripts and their commands. The API server and the parser hold it to the same pattern.

use std::borrow::Cow;
use std::fmt;
use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use regex::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// It leaves out the text, which may be a URL with a signature in it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct InvalidValue(&'static str);

macro_rules! checked_text {
    ($name:ident, $longest:literal, $pattern:literal, $expected:literal) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidValue;

            fn try_from(text: String) -> Result<Self, InvalidValue> {
                static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new($pattern).ok());
                let fits = text.len() <= $longest && PATTERN.as_ref().is_some_and(|it| it.is_match(&text));
                if fits { Ok(Self(text)) } else { Err(InvalidValue($expected)) }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "maxLength": $longest, "pattern": $pattern })
            }
        }
    };
}

checked_text!(
    Serial,
    64,
    "^[A-Za-z0-9][A-Za-z0-9._:/+-]*$",
    "a serial number of up to 64 letters, digits and . _ : / + -"
);
checked_text!(
    Checksum,
    135,
    "^(sha256:[0-9a-fA-F]{64}|sha512:[0-9a-fA-F]{128})$",
    "sha256: and 64 hex digits, or sha512: and 128"
);
checked_text!(
    ImageUrl,
    2048,
    r"^https?://[A-Za-z0-9.:\[\]-]+(/[A-Za-z0-9._~%+=,:@-]+)*/[A-Za-z0-9][A-Za-z0-9._+-]*(\?[A-Za-z0-9._~%+=,:@&/-]*)?$",
    "an http or https URL with no user name, whose file name has only letters, digits and . _ + -"
);

impl Serial {
    /// Labels, consoles and APIs differ in case.
    pub fn is(&self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Subnet(IpNet);

impl Subnet {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.contains(&address)
    }
}

impl TryFrom<String> for Subnet {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse().map(Self).map_err(|_| InvalidValue("a subnet, such as 192.0.2.0/24"))
    }
}

impl From<Subnet> for String {
    fn from(subnet: Subnet) -> Self {
        subnet.0.to_string()
    }
}

impl JsonSchema for Subnet {
    fn schema_name() -> Cow<'static, str> {
        "Subnet".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "maxLength": 49, "format": "cidr" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_url_holds_nothing_that_a_command_line_would_act_on() {
        let fits = |text: &str| ImageUrl::try_from(text.to_owned()).is_ok();
        assert!(fits("http://192.0.2.1/os.1.2.bin") && fits("https://[2001:db8::1]:8443/a/b/os.bin?sig=a%2Fb&t=1"));
        for bad in ["ftp://h/a", "http://h/", "http://h/a;b", "http://h/a b", "http://h/a\n", "http://u:p@h/a"] {
            assert!(!fits(bad), "{bad:?}");
        }
        assert!(!fits("http://h/..") && !fits("http://h/-f") && !fits("http://h/a?\"") && !fits("http://h/$(a)"));
    }

    #[test]
    fn a_serial_is_one_word_in_any_case() {
        assert!(Serial::try_from("FOC1234x0AB".to_owned()).unwrap().is("foc1234X0ab"));
        for bad in ["", "a b", "a\n", "../a", &"a".repeat(65)] {
            assert!(Serial::try_from(bad.to_owned()).is_err(), "{bad:?}");
        }
    }
}
