//! Compares an output with an answer.

use crate::project::settings::JudgeSettings;
use crate::terminal;

/// How many bytes of a token or line are shown.
const WIDTH: usize = 48;

/// Testlib adds this to a tolerance, so that an error of exactly the tolerance passes.
const SLACK: f64 = 1e-15;

/// The tolerances that a hint may suggest, strictest first.
const USUAL_TOLERANCES: [f64; 3] = [1e-9, 1e-6, 1e-4];

#[derive(Clone, Copy, Default)]
pub struct Comparison {
    spacing: Spacing,
    ignores_case: bool,
    /// Being within either is enough.
    absolute: Option<f64>,
    relative: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Spacing {
    /// Only CRLF, trailing spaces and trailing blank lines are forgiven.
    #[default]
    Lines,
    /// Any blanks are as good as any others.
    Tokens,
    /// Nothing is forgiven.
    Exact,
}

impl Comparison {
    pub fn of(settings: &JudgeSettings) -> Comparison {
        Comparison {
            spacing: if settings.by_tokens { Spacing::Tokens } else { Spacing::Lines },
            ignores_case: settings.ignores_case,
            absolute: settings.tolerance,
            relative: settings.tolerance,
        }
    }

    /// What Kattis's default validator does with these flags.
    pub fn of_kattis_flags(flags: &[String]) -> Result<Comparison, String> {
        let mut rule =
            Comparison { spacing: Spacing::Tokens, ignores_case: true, ..Comparison::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let number = flags.next().and_then(|word| number(word.as_bytes()));
                number.ok_or(format!("expected a number after the validator's flag `{flag}`"))
            };
            match &**flag {
                "case_sensitive" => rule.ignores_case = false,
                "space_change_sensitive" => rule.spacing = Spacing::Exact,
                "float_absolute_tolerance" => rule.absolute = Some(tolerance()?),
                "float_relative_tolerance" => rule.relative = Some(tolerance()?),
                "float_tolerance" => [rule.absolute, rule.relative] = [Some(tolerance()?); 2],
                _ => return Err(format!("the default validator has no flag {flag:?}")),
            }
        }
        if let Some(tolerance) = rule.relative.filter(|&tolerance| tolerance >= 1.0) {
            terminal::warn(format_args!(
                "the validator's relative tolerance of {tolerance:?} accepts nearly anything"
            ));
        }
        Ok(rule)
    }

    /// Where `found` first departs from `expected`, in words.
    pub fn difference(self, expected: &[u8], found: &[u8]) -> Option<String> {
        match self.spacing {
            _ if expected == found => None,
            Spacing::Lines => self.line_difference(expected, found),
            Spacing::Tokens | Spacing::Exact => self.token_difference(expected, found),
        }
    }

    /// The fewest settings that would make `found` right, as they are written.
    pub fn remedy(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let mut choices = vec![(self, Vec::new())];
        let mut offer = |key: &str, change: &dyn Fn(Comparison) -> Comparison| {
            for (comparison, mut keys) in choices.clone() {
                keys.push(key.to_string());
                choices.push((change(comparison), keys));
            }
        };
        offer("compare = \"tokens\"", &|old| Comparison { spacing: Spacing::Tokens, ..old });
        offer("ignore-case = true", &|old| Comparison { ignores_case: true, ..old });
        // Among whole numbers, being near is just being wrong.
        let has_fractions = expected.contains(&b'.') || found.contains(&b'.');
        if has_fractions && self.absolute.is_none() {
            for tolerance in USUAL_TOLERANCES {
                let (key, absolute) = (format!("tolerance = {tolerance:e}"), Some(tolerance));
                offer(&key, &|old| Comparison { absolute, relative: absolute, ..old });
            }
        }
        // The last choice forgives the most, and usually that is not enough.
        choices.last().filter(|(rule, _)| rule.difference(expected, found).is_none())?;
        choices.sort_by_key(|(_, keys)| keys.len());
        let (_, keys) =
            choices.iter().find(|(rule, _)| rule.difference(expected, found).is_none())?;
        Some(keys.join(" and "))
    }

    pub fn accepts(self, wanted: &[u8], given: &[u8]) -> bool {
        if self.absolute.or(self.relative).is_some()
            && let (Some(wanted), Some(given)) = (number(wanted), number(given))
        {
            let relative = self.relative.map(|share| (share + SLACK) * wanted.abs());
            // The two decimals were rounded when they were read. That must not decide the
            // verdict, but neither may it outweigh a tolerance that is finer than a float.
            let rounding =
                |tolerance: f64| (2.0 * f64::EPSILON * wanted.abs()).min(tolerance / 1000.0);
            let allows = |tolerance: f64| {
                tolerance > 0.0 && (wanted - given).abs() <= tolerance + SLACK + rounding(tolerance)
            };
            return wanted == given
                || self.absolute.is_some_and(allows)
                || relative.is_some_and(allows) && self.relative > Some(0.0);
        }
        wanted == given || self.ignores_case && wanted.eq_ignore_ascii_case(given)
    }

    fn token_difference(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x0b;
        let [wanted, given] = [expected, found].map(|text| {
            let runs = text.chunk_by(move |a, b| is_blank(a) == is_blank(b));
            runs.filter(move |run| self.spacing == Spacing::Exact || !is_blank(&run[0]))
        });
        let (token, wanted, given) = first_unequal(wanted, given, |a, b| self.accepts(a, b))?;
        let [wanted, given] = match (wanted, given) {
            (Some(wanted), Some(given)) => show_both(wanted, given),
            _ => [wanted, given].map(show_or_end),
        };
        Some(format!("token {token}: expected {wanted}, found {given}"))
    }

    fn line_difference(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let in_line = |expected: &'_ [u8], found: &'_ [u8]| {
            let is_space = |byte: &u8| *byte == b' ';
            let unequal = first_unequal(expected.split(is_space), found.split(is_space), |a, b| {
                self.accepts(a, b)
            });
            unequal.map(|(token, wanted, given)| {
                (token, show_both(wanted.unwrap_or_default(), given.unwrap_or_default()))
            })
        };
        let (line, expected, found) =
            first_unequal(lines(expected), lines(found), |a, b| in_line(a, b).is_none())?;
        let (Some(expected), Some(found)) = (expected, found) else {
            let [expected, found] = [expected, found].map(show_or_end);
            return Some(format!("line {line}: expected {expected}, found {found}"));
        };
        let (token, [wanted, given]) = in_line(expected, found)?;
        let place = format!("line {line}, token {token}: expected {wanted}, found {given}");
        let [expected, found] = show_both(expected, found);
        Some(if [&expected, &found] == [&wanted, &given] {
            place
        } else {
            format!("{place}\nexpected {expected}\nfound    {found}")
        })
    }
}

/// NaN and the infinities are within no tolerance of anything, so they count as words.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trim(line: &[u8]) -> &[u8] {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        &line[..line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
    }
    let all = text.split(|&byte| byte == b'\n').map(trim);
    let blank = all.clone().rev().take_while(|line| line.is_empty()).count();
    all.clone().take(all.count() - blank)
}

/// The first pair that differs, with its number counted from 1.
fn first_unequal<T: Copy>(
    mut a: impl Iterator<Item = T>,
    mut b: impl Iterator<Item = T>,
    are_equal: impl Fn(T, T) -> bool,
) -> Option<(usize, Option<T>, Option<T>)> {
    let pairs = (1..).map(|number| (number, a.next(), b.next()));
    let mut pairs = pairs.take_while(|(_, x, y)| x.is_some() || y.is_some());
    pairs.find(|&(_, x, y)| !x.zip(y).is_some_and(|(x, y)| are_equal(x, y)))
}

fn show_or_end(text: Option<&[u8]>) -> String {
    text.map_or("the end of the output".into(), |text| show(text, 0))
}

/// Both, from a little before they part.
fn show_both(a: &[u8], b: &[u8]) -> [String; 2] {
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    [a, b].map(|text| show(text, shared.saturating_sub(WIDTH / 2)))
}

/// Some of `text` in quotes, with nothing invisible.
fn show(text: &[u8], start: usize) -> String {
    if text.is_empty() {
        return "nothing".into();
    }
    let end = text.len().min(start + WIDTH);
    let pieces = text[start..end]
        .utf8_chunks()
        .map(|piece| format!("{}{}", piece.valid().escape_debug(), piece.invalid().escape_ascii()));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}\"{}\"{}", dots(start > 0), String::from_iter(pieces), dots(end < text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headline(expected: &str, found: &str) -> Option<String> {
        let difference = Comparison::default().difference(expected.as_bytes(), found.as_bytes())?;
        difference.lines().next().map(String::from)
    }

    #[test]
    fn forgives_line_ends_and_trailing_blanks() {
        for found in ["1 2\n3", "1 2 \r\n3  \r\n", "1 2\n3\n\n \n"] {
            assert_eq!(headline("1 2\n3\n", found), None);
        }
        assert_eq!(headline("", "\n"), None);
    }

    #[test]
    fn forgives_nothing_else() {
        for (found, message) in [
            ("1 5\n3", r#"line 1, token 2: expected "2", found "5""#),
            ("1  2\n3", r#"line 1, token 2: expected "2", found nothing"#),
            (" 1 2\n3", r#"line 1, token 1: expected "1", found nothing"#),
            ("1 2\t\n3", r#"line 1, token 2: expected "2", found "2\t""#),
            ("1\u{a0}2\n3", r#"line 1, token 1: expected "1", found "1\u{a0}2""#),
            ("1 2\n\n3", r#"line 2, token 1: expected "3", found nothing"#),
            ("1 2", r#"line 2: expected "3", found the end of the output"#),
            ("1 2\n3\n4", r#"line 3: expected the end of the output, found "4""#),
        ] {
            assert_eq!(headline("1 2\n3\n", found).as_deref(), Some(message));
        }
    }

    #[test]
    fn kattis_flags_choose_what_is_forgiven() {
        for (flags, expected, found, is_right) in [
            ("", "YES\n1 2\n", " yes\t1\n\n2", true),
            ("", "1.0", "1", false),
            ("case_sensitive", "YES", "yes", false),
            ("space_change_sensitive", "1 2\n", "1  2\n", false),
            ("float_absolute_tolerance 0.1", "0 100", "-0.05 1.0005e2", true),
            ("float_absolute_tolerance 0.1", "100", "101", false),
            ("float_relative_tolerance 0.1", "100", "109", true),
            ("float_relative_tolerance 0.1", "0", "0.01", false),
            ("float_tolerance 0.1", "0 100", "0.01 109", true),
            ("float_tolerance 1e-6", "0.500000 2000", "0.500001 2000.002", true),
            ("float_absolute_tolerance 1e-6", "123456.000001", "123456.000002", true),
            ("float_tolerance 1e-6", "0.500000", "0.5000011", false),
            ("float_tolerance 0", "1000000000000000", "1000000000000001", false),
            ("float_tolerance 1e300", "1", "NaN", false),
            ("float_tolerance 1e300", "1e300", "inf", false),
        ] {
            let words = Vec::from_iter(flags.split_whitespace().map(String::from));
            let comparison = Comparison::of_kattis_flags(&words).unwrap();
            let difference = comparison.difference(expected.as_bytes(), found.as_bytes());
            assert_eq!(difference.is_none(), is_right, "{flags}: {found}");
        }
        assert!(Comparison::of_kattis_flags(&["float_tolerance".into()]).is_err());
    }

    #[test]
    fn names_the_settings_that_would_forgive() {
        for (expected, found, remedy) in [
            ("1 2", "1\n2", Some("compare = \"tokens\"")),
            ("0.3333333", "0.33333333", Some("tolerance = 1e-6")),
            ("YES 1", "yes  1", Some("compare = \"tokens\" and ignore-case = true")),
            ("1000000000000", "1000000000001", None),
            ("0.5", "0.6", None),
        ] {
            let named = Comparison::default().remedy(expected.as_bytes(), found.as_bytes());
            assert_eq!(named.as_deref(), remedy);
        }
    }

    #[test]
    fn cuts_long_lines_around_the_difference() {
        let with = |middle| format!("{0}{middle}{0}", "7".repeat(10_000));
        let message =
            Comparison::default().difference(with("a").as_bytes(), with("b").as_bytes()).unwrap();
        assert!(message.len() < 300 && message.contains("77a77") && message.contains("77b77"));
    }
}
