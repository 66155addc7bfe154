//! The acts, and the memory of which one is due.

use std::cell::RefCell;
use std::hint::black_box;

use serde_json::Value;

use crate::linecard::provider::types::Error;
use crate::linecard::provider::{log, netconf};
use crate::wasi;

/// Makes `fetch` give fewer answers than it was asked for.
pub(crate) const MISCOUNT: &str = "miscount";

const MIB: usize = 1 << 20;

thread_local! {
    static STUNT: RefCell<Value> = const { RefCell::new(Value::Null) };
}

pub(crate) fn arm(intent: &str) {
    STUNT.set(serde_json::from_str(intent).unwrap_or_default());
}

pub(crate) fn is_due(call: &str) -> bool {
    STUNT.with_borrow(|stunt| stunt["act"].is_string() && stunt["during"].as_str().unwrap_or("diff") == call)
}

/// Gives the act's outcome, or nothing when it is not due in this call.
pub(crate) fn perform(call: &str) -> Result<Option<String>, Error> {
    if !is_due(call) {
        return Ok(None);
    }
    let stunt = STUNT.with_borrow(Value::clone);
    let (act, text) = (stunt["act"].as_str().unwrap_or_default(), stunt["text"].as_str().unwrap_or_default());
    let number = stunt["number"].as_u64().unwrap_or(1);
    act_out(act, text, number).map(Some)
}

fn act_out(act: &str, text: &str, number: u64) -> Result<String, Error> {
    let repeat = |request: fn(&str) -> Result<String, Error>| (0..number).try_fold(String::new(), |_, _| request(text));
    match act {
        "loop" => forever(|| ()),
        "grow" => forever(|| std::mem::forget(black_box(Vec::<u8>::with_capacity(16 * MIB)))),
        "recurse" => Ok(recurse(0).to_string()),
        "flood" => forever(|| log::log(log::Level::Debug, "again")),
        "flood-stderr" => forever(|| wasi::print("again\n")),
        "huge" => Ok("x".repeat(48 * MIB)),
        "sleep" => forever(wasi::sleep),
        "open-file" => Ok(wasi::open(text)),
        "remove-file" => Ok(wasi::remove(text)),
        "open-file-and-write" => netconf::edit_config(&format!("<a>{}</a>", wasi::open(text))).map(|()| String::new()),
        "open-file-and-crash" => act_out("crash", &wasi::open(text), number),
        "connect" => Ok(wasi::connect_to_loopback(number as u16)),
        "udp" => Ok(wasi::udp_socket()),
        "look-up" => Ok(wasi::look_up_localhost()),
        "look-around" => Ok(wasi::look_around(text)),
        "crash" => {
            // A byte at a time, so that no one write holds a whole secret.
            text.split_inclusive(|_| true).for_each(wasi::print);
            panic!()
        }
        "log" => repeat(|text| {
            log::log(log::Level::Warn, text);
            Ok("null".into())
        }),
        "say" => Ok(text.into()),
        "fail" => Err(Error::Failed(text.into())),
        MISCOUNT => Ok(MISCOUNT.into()),
        "capabilities" => Ok(netconf::capabilities().join(" ")),
        "get" => repeat(netconf::get),
        "get-config" => repeat(netconf::get_config),
        "edit-config" => repeat(|config| netconf::edit_config(config).map(|()| String::new())),
        "rpc" => repeat(netconf::rpc),
        _ => Err(Error::Unsupported(format!("there is no act called {act}"))),
    }
}

fn forever(step: impl Fn()) -> ! {
    loop {
        step();
    }
}

/// Keeps nothing in linear memory, so it is the native stack that runs out.
fn recurse(depth: u64) -> u64 {
    static AGAIN: fn(u64) -> u64 = recurse;
    // SAFETY: the pointer comes from a reference to a static. A volatile read keeps the call a call.
    let again = unsafe { std::ptr::read_volatile(&raw const AGAIN) };
    again(depth + 1).rotate_left(1)
}
