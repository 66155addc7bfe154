//! The NETCONF client against a scripted device, and against a server that we did not write.

#![cfg(test)]

/// Like `assert!(matches!(..))`, but shows the value.
macro_rules! assert_matches {
    ($value:expr, $pattern:pat $(if $guard:expr)?) => {
        match $value {
            $pattern $(if $guard)? => {}
            other => panic!("{other:?} does not match {}", stringify!($pattern $(if $guard)?)),
        }
    };
}

mod deadlines;
mod device;
mod interop;
mod login;
mod messages;
mod peer;
mod transactions;
