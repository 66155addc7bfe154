use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const LIMIT: usize = 4096;

/// Feeds `stream` in reads of the given sizes. The first message is a hello.
fn decode(stream: &[u8], reads: &[usize], framing: Framing) -> Result<Vec<Vec<u8>>, Error> {
    let mut decoder = Decoder::new(LIMIT);
    let mut messages = Vec::new();
    for read in split(stream, reads) {
        decoder.feed(read)?;
        while let Some(message) = decoder.next(if messages.is_empty() { Framing::EndOfMessage } else { framing })? {
            messages.push(message);
        }
    }
    Ok(messages)
}

fn split<'a>(mut bytes: &'a [u8], sizes: &[usize]) -> Vec<&'a [u8]> {
    let mut sizes = sizes.iter().cycle();
    let mut pieces = Vec::new();
    while !bytes.is_empty() {
        pieces.push(bytes.split_off(..bytes.len().min(*sizes.next().unwrap())).unwrap());
    }
    pieces
}

/// Text made of what framing is made of.
fn confusing() -> impl Strategy<Value = String> {
    let pieces = ["]]>", "]]", "]", ">", "\n", "#", "\n##\n", "\n#3\n", "0", "42", " ", "é", "<ok/>"];
    vec(select(pieces.to_vec()), 1..30).prop_map(|pieces| pieces.concat())
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(1..40_usize, 1..8)
}

fn as_bytes(messages: &[String]) -> Vec<&[u8]> {
    messages.iter().map(String::as_bytes).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(6242),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn delimited_messages_survive_any_split(texts in vec(confusing(), 1..5), reads in sizes()) {
        let messages: Vec<_> = texts.iter().map(|text| text.replace(">]", "> ]") + "</a>").collect();
        let stream: String = messages.iter().map(|message| Framing::EndOfMessage.encode(message)).collect();
        prop_assert_eq!(decode(stream.as_bytes(), &reads, Framing::EndOfMessage)?, as_bytes(&messages));
    }

    #[test]
    fn chunked_messages_survive_any_chunking_and_split(
        messages in vec(confusing(), 1..5),
        padding in "[ \r\n]{0,3}",
        chunks in sizes(),
        reads in sizes(),
    ) {
        let mut stream = format!("<hello/>]]>]]>{padding}").into_bytes();
        for message in &messages {
            for chunk in split(message.as_bytes(), &chunks) {
                stream.extend(format!("\n#{}\n", chunk.len()).bytes().chain(chunk.iter().copied()));
            }
            stream.extend(b"\n##\n");
        }
        prop_assert_eq!(&decode(&stream, &reads, Framing::Chunked)?[1..], as_bytes(&messages));
    }

    #[test]
    fn what_is_encoded_in_chunks_decodes(message in confusing(), reads in sizes()) {
        let stream = format!("<hello/>]]>]]>{}", Framing::Chunked.encode(&message));
        prop_assert_eq!(&decode(stream.as_bytes(), &reads, Framing::Chunked)?[1..], [message.as_bytes()]);
    }

    #[test]
    fn noise_yields_the_same_messages_however_it_is_split(noise in confusing(), reads in sizes()) {
        let stream = format!("<hello/>]]>]]>{noise}");
        for framing in [Framing::EndOfMessage, Framing::Chunked] {
            let whole = decode(stream.as_bytes(), &[stream.len()], framing);
            prop_assert_eq!(decode(stream.as_bytes(), &reads, framing).ok(), whole.ok());
        }
    }
}

#[test]
fn malformed_chunk_headers_are_refused() {
    let headers = ["\n#0\n", "\n#01\n", "\n#-1\n", "\n#+1\n", "\n#1x\n", "\n#\n", "\n##\n", "\n#4294967296\n", "<a/>"];
    for header in headers.into_iter().chain(["\n#11111111111111", "\n#1\nab\n##\n"]) {
        let outcome = decode(format!("]]>]]>{header}").as_bytes(), &[1], Framing::Chunked);
        assert_eq!(outcome, Err(bad_header()), "{header:?}");
    }
}

#[test]
fn the_size_limit_is_exact_in_both_framings() {
    for framing in [Framing::EndOfMessage, Framing::Chunked] {
        for read in [1, 7, 2 * LIMIT] {
            let attempt =
                |size| decode(format!("]]>]]>{}", framing.encode(&"x".repeat(size))).as_bytes(), &[read], framing);
            assert_eq!(attempt(LIMIT).unwrap()[1].len(), LIMIT);
            assert_eq!(attempt(LIMIT + 1), Err(Error::TooLarge { limit: LIMIT }));
        }
    }
}

#[test]
fn a_message_that_never_ends_meets_the_limit() {
    for (framing, stream) in [(Framing::EndOfMessage, "x"), (Framing::Chunked, "\n#1\nx")] {
        let stream = format!("]]>]]>{}", stream.repeat(2 * LIMIT));
        assert_eq!(decode(stream.as_bytes(), &[100], framing), Err(Error::TooLarge { limit: LIMIT }));
    }
}
