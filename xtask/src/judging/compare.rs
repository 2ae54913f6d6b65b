//! Compares an output with an answer, and says where they first differ. A [`Comparison`] holds what
//! is forgiven: differences in blanks, in letter case, or in numbers up to a tolerance.

use crate::project::settings::JudgeSettings;
use crate::terminal;

/// How many bytes of a token or line are shown.
const WIDTH: usize = 48;

/// Testlib adds this to a tolerance, so that an error of exactly the tolerance passes.
const SLACK: f64 = 1e-15;

/// The tolerances that a hint may suggest, strictest first.
const USUAL_TOLERANCES: [f64; 3] = [1e-9, 1e-6, 1e-4];

/// The rules for one comparison. The default forgives the least that any judge does.
#[derive(Clone, Copy, Default)]
pub struct Comparison {
    spacing: Spacing,
    ignores_case: bool,
    /// The tolerances for numbers. Being within either is enough.
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// Which differences in blanks are forgiven.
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
    /// The comparison that the user's settings ask for.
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
            match flag.as_str() {
                "case_sensitive" => rule.ignores_case = false,
                "space_change_sensitive" => rule.spacing = Spacing::Exact,
                "float_absolute_tolerance" => rule.absolute = Some(tolerance()?),
                "float_relative_tolerance" => rule.relative = Some(tolerance()?),
                "float_tolerance" => rule = rule.with_tolerance(tolerance()?),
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
        // Among whole numbers, being near is just being wrong.
        let has_fractions = expected.contains(&b'.') || found.contains(&b'.');
        let tolerances: &[f64] =
            if has_fractions && self.absolute.is_none() { &USUAL_TOLERANCES } else { &[] };
        let mut choices = self.relaxations(tolerances);

        // The last choice forgives the most, and usually even that is not enough.
        let accepts =
            |(comparison, _): &(Comparison, _)| comparison.difference(expected, found).is_none();
        if !choices.last().is_some_and(accepts) {
            return None;
        }
        choices.sort_by_key(|(_, keys)| keys.len());
        let (_, keys) = choices.into_iter().find(accepts)?;
        Some(keys.join(" and "))
    }

    /// This comparison with each subset of the settings that forgive more, and the keys for that.
    fn relaxations(self, tolerances: &[f64]) -> Vec<(Comparison, Vec<String>)> {
        let mut choices = vec![(self, Vec::new())];
        let mut offer = |key: &str, change: &dyn Fn(Comparison) -> Comparison| {
            for (comparison, mut keys) in choices.clone() {
                keys.push(key.to_string());
                choices.push((change(comparison), keys));
            }
        };
        offer("compare = \"tokens\"", &|old| Comparison { spacing: Spacing::Tokens, ..old });
        offer("ignore-case = true", &|old| Comparison { ignores_case: true, ..old });
        for &tolerance in tolerances {
            offer(&format!("tolerance = {tolerance:e}"), &|old| old.with_tolerance(tolerance));
        }
        choices
    }

    fn with_tolerance(self, tolerance: f64) -> Comparison {
        Comparison { absolute: Some(tolerance), relative: Some(tolerance), ..self }
    }

    /// Whether the token `given` can stand for the token `wanted`.
    pub fn accepts(self, wanted: &[u8], given: &[u8]) -> bool {
        if self.absolute.or(self.relative).is_some()
            && let Some(wanted) = number(wanted)
            && let Some(given) = number(given)
        {
            let relative = self.relative.filter(|&share| share > 0.0);
            let scaled = relative.map(|share| (share + SLACK) * wanted.abs());
            let mut tolerances = self.absolute.into_iter().chain(scaled);
            return wanted == given
                || tolerances.any(|tolerance| is_within(tolerance, wanted, given));
        }
        wanted == given || self.ignores_case && wanted.eq_ignore_ascii_case(given)
    }

    /// Describes the first token that differs, whatever the lines are.
    fn token_difference(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let Mismatch { number, wanted, given } =
            first_mismatch(self.runs(expected), self.runs(found), |a, b| self.accepts(a, b))?;
        let excess = self.excess(wanted, given).unwrap_or_default();
        let [wanted, given] = match wanted.zip(given) {
            Some((wanted, given)) => show_both(wanted, given),
            None => [wanted, given].map(show_or_end),
        };
        Some(format!("token {number}: expected {wanted}, found {given}{excess}"))
    }

    /// For two numbers under a tolerance, further lines that say how far apart they are and may be.
    fn excess(self, wanted: Option<&[u8]>, given: Option<&[u8]>) -> Option<String> {
        let wanted = number(wanted?)?;
        let error = (wanted - number(given?)?).abs();
        let mut lines = String::new();
        if let Some(tolerance) = self.absolute {
            lines += &format!("\nthe error is {error:.2e}, and the tolerance {tolerance:e}");
        }
        // Up to 1, a relative tolerance forgives no more than an equal absolute one.
        let adds_nothing = self.relative == self.absolute && wanted.abs() <= 1.0;
        if let Some(tolerance) = self.relative.filter(|_| !adds_nothing) {
            let share = error / wanted.abs();
            lines +=
                &format!("\nthe relative error is {share:.2e}, and its tolerance {tolerance:e}");
        }
        Some(lines)
    }

    /// The tokens of `text`, and if blanks must be exact, also the runs of blanks between them.
    fn runs(self, text: &[u8]) -> impl Iterator<Item = &[u8]> {
        const VERTICAL_TAB: u8 = 0x0b;
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || *byte == VERTICAL_TAB;
        let runs = text.chunk_by(move |a, b| is_blank(a) == is_blank(b));
        runs.filter(move |run| self.spacing == Spacing::Exact || !is_blank(&run[0]))
    }

    /// Describes the first line that differs, and the token in it.
    fn line_difference(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let are_equal = |a, b| self.mismatch_in_line(a, b).is_none();
        let line = first_mismatch(lines(expected), lines(found), are_equal)?;
        let Some((expected, found)) = line.wanted.zip(line.given) else {
            let [wanted, given] = [line.wanted, line.given].map(show_or_end);
            return Some(format!("line {}: expected {wanted}, found {given}", line.number));
        };

        let token = self.mismatch_in_line(expected, found)?;
        let tokens = show_both(token.wanted.unwrap_or_default(), token.given.unwrap_or_default());
        let [wanted, given] = &tokens;
        let mut text = format!(
            "line {}, token {}: expected {wanted}, found {given}",
            line.number, token.number
        );

        // The lines are shown too, unless they are just those tokens.
        let whole_lines = show_both(expected, found);
        if whole_lines != tokens {
            let [expected, found] = whole_lines;
            text += &format!("\nexpected {expected}\nfound    {found}");
        }
        Some(text + &self.excess(token.wanted, token.given).unwrap_or_default())
    }

    fn mismatch_in_line<'t>(self, expected: &'t [u8], found: &'t [u8]) -> Option<Mismatch<'t>> {
        let is_space = |byte: &u8| *byte == b' ';
        first_mismatch(expected.split(is_space), found.split(is_space), |a, b| self.accepts(a, b))
    }
}

/// Whether `given` is at most `tolerance` away from `wanted`.
fn is_within(tolerance: f64, wanted: f64, given: f64) -> bool {
    // The two decimals were rounded when they were read. That must not decide the
    // verdict, but neither may it outweigh a tolerance that is finer than a float.
    let rounding = (2.0 * f64::EPSILON * wanted.abs()).min(tolerance / 1000.0);
    tolerance > 0.0 && (wanted - given).abs() <= tolerance + SLACK + rounding
}

/// The value of a `token` that is a number. NaN and the infinities are within no tolerance of
/// anything, so they count as words.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The lines of `text`, without trailing spaces and without the blank lines at its end.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trim(line: &[u8]) -> &[u8] {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        &line[..line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
    }
    let all = text.split(|&byte| byte == b'\n').map(trim);
    let blank = all.clone().rev().take_while(|line| line.is_empty()).count();
    all.clone().take(all.count() - blank)
}

/// Two lines or two tokens that differ. One is missing if its text has ended.
struct Mismatch<'t> {
    /// Counted from 1.
    number: usize,
    wanted: Option<&'t [u8]>,
    given: Option<&'t [u8]>,
}

fn first_mismatch<'t>(
    mut expected: impl Iterator<Item = &'t [u8]>,
    mut found: impl Iterator<Item = &'t [u8]>,
    are_equal: impl Fn(&'t [u8], &'t [u8]) -> bool,
) -> Option<Mismatch<'t>> {
    let mut number = 1;
    loop {
        match (expected.next(), found.next()) {
            (None, None) => return None,
            (Some(wanted), Some(given)) if are_equal(wanted, given) => number += 1,
            (wanted, given) => return Some(Mismatch { number, wanted, given }),
        }
    }
}

fn show_or_end(text: Option<&[u8]>) -> String {
    text.map_or("the end of the output".into(), |text| show(text, 0))
}

/// Shows two texts, each from a little before they part.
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
    let escaped: String = text[start..end]
        .utf8_chunks()
        .map(|piece| format!("{}{}", piece.valid().escape_debug(), piece.invalid().escape_ascii()))
        .collect();
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}\"{escaped}\"{}", dots(start > 0), dots(end < text.len()))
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
            let words: Vec<String> = flags.split_whitespace().map(String::from).collect();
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
    fn a_number_beyond_the_tolerance_gets_its_error() {
        let by_lines = Comparison::default().with_tolerance(1e-6);
        for comparison in [by_lines, Comparison { spacing: Spacing::Tokens, ..by_lines }] {
            let small = comparison.difference(b"0.5", b"0.50002").unwrap();
            assert!(small.ends_with("\nthe error is 2.00e-5, and the tolerance 1e-6"), "{small}");
            let large = comparison.difference(b"200", b"200.01").unwrap();
            assert!(
                large.ends_with("relative error is 5.00e-5, and its tolerance 1e-6"),
                "{large}"
            );
            assert!(!comparison.difference(b"0.5", b"no").unwrap().contains("error"));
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
