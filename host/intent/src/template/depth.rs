//! Keeps a template's syntax from overflowing the stack, which would end the whole process.
//!
//! Both libraries limit how deep statements nest, but recurse without limit along some chains.

use std::{panic, thread};

use minijinja::machinery::{Token, tokenize};

use super::Error;

const MAX_TOKENS_IN_A_TAG: usize = 10_000;
const MAX_ELIFS: usize = 2_000;
const MAX_PARENTHESES_IN_AN_ACTION: usize = 100;
/// Several times what the limits need in a debug build. Only what is used takes memory.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn check_jinja(source: &str) -> Result<(), Error> {
    let (mut in_tag, mut elifs) = (0, 0);
    // The parser stops at the same fault, and explains it.
    for (token, span) in tokenize(source, false, Default::default()).map_while(Result::ok) {
        in_tag = if matches!(token, Token::VariableStart | Token::BlockStart) { 0 } else { in_tag + 1 };
        elifs += usize::from(matches!(token, Token::Ident("elif")));
        let message = match (in_tag, elifs) {
            (MAX_TOKENS_IN_A_TAG.., _) => format!("a tag has {MAX_TOKENS_IN_A_TAG} tokens or more; use a parameter"),
            (_, MAX_ELIFS..) => format!("the template has {MAX_ELIFS} elif tags or more; use a parameter"),
            _ => continue,
        };
        return Err(Error { line: Some(span.start_line as usize), message });
    }
    Ok(())
}

pub(super) fn check_go_action(action: &str) -> Result<(), Error> {
    if action.matches('(').count() < MAX_PARENTHESES_IN_AN_ACTION {
        return Ok(());
    }
    Err(Error::new(format!("an action has {MAX_PARENTHESES_IN_AN_ACTION} opening parentheses or more")))
}

/// The caller's stack may be as small as 2 MiB.
pub(super) fn on_a_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| Error::new(format!("cannot start a thread for the template: {error}")))?;
        worker.join().unwrap_or_else(|crash| panic::resume_unwind(crash))
    })
}
