//! Every back end against the naive answer, with every byte at every offset.

use super::*;

fn naive(text: &[u8]) -> (Vec<Classes>, Contents) {
    let blanks = b" \t\n\r";
    let places = |block: &[u8], wanted: &[u8]| {
        (0..BLOCK).filter(|&at| wanted.contains(&block[at])).map(|at| 1 << at).sum()
    };
    let classes = text.chunks(BLOCK).map(|block| Classes {
        blanks: places(block, blanks),
        feeds: places(block, b"\n"),
        returns: places(block, b"\r"),
    });
    let mut others = text.iter().filter(|byte| !blanks.contains(byte) && !byte.is_ascii_digit());
    let any = others.clone().next().is_some();
    (classes.collect(), Contents { others: any, unusual: others.any(|b| !(32..128).contains(b)) })
}

#[test]
fn classes_with_every_byte_at_every_offset() {
    for filler in [b' ', b'\r', b'7'] {
        for at in 0..2 * BLOCK {
            for byte in 0..=255 {
                let mut text = [filler; 2 * BLOCK];
                text[at] = byte;
                let mut classes = vec![Classes::default(); 2];
                let contents = portable::classify(&text, &mut classes, |block| block);
                assert_eq!((classes, contents), naive(&text), "portable, on {text:?}");
                let mut classes = vec![Classes::default(); 2];
                let contents = classify(&text, &mut classes, |block| block);
                assert_eq!((classes, contents), naive(&text), "this processor's, on {text:?}");
            }
        }
    }
}

#[test]
fn digits_with_every_byte_at_every_offset() {
    for len in 1..=24 {
        for at in 0..32 {
            for byte in 0..=255 {
                let mut window = *b"77777777000018446744073709551615";
                window[at] = byte;
                let text = String::from_utf8_lossy(&window[32 - len..]);
                let expected = if text.starts_with('+') { None } else { text.parse().ok() };
                let may_decline = expected >= Some(1844 * 10u64.pow(16));
                assert!(
                    number(&window, len) == expected
                        || may_decline && number(&window, len).is_none()
                );
                assert_eq!(portable::number(&window, len), expected);
            }
        }
    }
}

#[test]
fn decimals_with_every_byte_at_every_offset() {
    for (len, at) in (0..=18).flat_map(|len| (13..32).map(move |at| (len, at))) {
        for byte in 0..=255 {
            for mut window in [[b'7'; 32], *b"0000000000000.9876543210123.4567"] {
                window[at] = byte;
                let text = String::from_utf8_lossy(&window[32 - len..]);
                let digits = text.replacen('.', "", 1);
                let decimals = text.split_once('.').map_or(0, |(_, after)| after.len());
                let is_usual = digits.len() <= 15 && !digits.starts_with('+');
                let value = if is_usual { digits.parse().ok() } else { None };
                let expected = value.map(|value| (value, decimals));
                assert_eq!([decimal(&window, len), portable::decimal(&window, len)], [expected; 2]);
            }
        }
    }
}
