//! Every back end against the naive answer, with every byte at every offset.

use super::*;

#[allow(clippy::duplicate_mod)]
#[path = "portable.rs"]
mod portable;

/// Each text of two blocks that has one odd byte among `fillers`.
fn texts(fillers: &[u8]) -> impl Iterator<Item = [u8; 2 * BLOCK]> + '_ {
    let changes = (0..2 * BLOCK).flat_map(|at| (0..=255).map(move |byte| (at, byte)));
    changes.map(|(at, byte)| {
        let mut text = std::array::from_fn(|at| fillers[at % fillers.len()]);
        text[at] = byte;
        text
    })
}

#[test]
fn blanks_with_every_byte_at_every_offset() {
    for text in texts(b" ").chain(texts(b"\r")).chain(texts(b"7")) {
        let naive = (0..BLOCK).filter(|&at| b" \t\n\x0b\x0c\r".contains(&text[at]));
        let expected = naive.map(|at| 1 << at).sum();
        assert_eq!([blanks(&text), portable::blanks(&text)], [expected; 2], "{text:?}");
        assert_eq!(is_blank(text[0]), expected & 1 == 1);
    }
}

#[test]
fn numbers_are_counted_with_every_byte_at_every_offset() {
    for text in texts(b" 17") {
        let is_good = |block: &&[u8]| block.iter().all(|&b| is_blank(b) || b.is_ascii_digit());
        let good = BLOCK * text.chunks(BLOCK).take_while(is_good).count();
        let is_end = |&at: &usize| !is_blank(text[at - 1]) && is_blank(text[at]);
        for wanted in [1, 30, 99] {
            let ends: Vec<usize> = (1..good).filter(is_end).take(wanted).collect();
            let plain = counting::pass_numbers(&text, wanted, |_| Default::default());
            for passed in [plain, pass_numbers(&text, wanted)] {
                assert_eq!(passed.count, ends.len(), "{text:?}");
                assert_eq!(passed.len, ends.last().copied().unwrap_or(0), "{text:?}");
                let unbroken = &text[..passed.unbroken_len.min(passed.len)];
                assert!(!unbroken.contains(&b'\n') && !unbroken.contains(&b'\r'), "{text:?}");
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
                assert_eq!([number(&window, len), portable::number(&window, len)], [expected; 2]);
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
