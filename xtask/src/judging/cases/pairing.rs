//! Tells from their paths which files are inputs, and which are their answers.
//!
//! There is one rule: an input and its answer have the same path, but for the words that say
//! which is which. So we take those *role words* out of each path, and pair what is then equal.
//!
//! | Input | Answer | What is left of both |
//! |---|---|---|
//! | `1.in` | `1.ans` | `1` |
//! | `input/input0.txt` | `output/output0.txt` | `0` |
//! | `p.in.2` | `p.out.2` | `p 2` |
//! | `A.in2` | `A.ans2` | `A 2` |
//! | `tests/01` | `tests/01.a` | `tests 01` |
//!
//! A role word may also be part of a name, as in `zoom-in.in` and `zoom-out.in`. So among the
//! inputs that fit, an answer takes the one whose role words differ least from its own.

use std::collections::{BTreeMap, BTreeSet};

const INPUT_WORDS: [&str; 5] = ["in", "inp", "input", "inputs", "stdin"];
/// Of two answers to one input, that with the earlier word is used.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "answer", "answers", "expected", "out", "outp", "output", "outputs", "stdout"];
/// These are role words only in places such as `1.a` and `I.1`, since they are common in names.
const SHORT_INPUT_WORDS: [&str; 2] = ["i", "dat"];
const SHORT_ANSWER_WORDS: [&str; 7] = ["a", "ok", "sol", "exp", "res", "ou", "o"];

/// What [`pair`] has found. Each file goes by its index among the paths.
#[derive(Default)]
pub struct Pairing {
    /// Each input with its answers, of which the first is to be used.
    pub cases: BTreeMap<usize, Vec<usize>>,
    /// The files that look like half a case, and are part of none.
    pub left_over: Vec<(usize, Role)>,
}

/// Which part of a case a file is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

/// Where a role word stands. Of several, the one in the later place here decides the file's role.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    InName,
    WholeFolder,
    Extension,
}

/// One role word in a path.
#[derive(PartialEq)]
struct RoleWord {
    /// In lower case.
    text: String,
    role: Role,
    position: Position,
    /// How many other words come before it.
    index: usize,
}

/// One path, taken apart.
struct File<'a> {
    path: &'a str,
    role_words: Vec<RoleWord>,
    /// The path without its role words and without `.txt`.
    rest: Vec<&'a str>,
}

/// Pairs up files by their relative `paths`, whose parts are separated by `/`.
pub fn pair(paths: &[String]) -> Pairing {
    let files: Vec<File> = paths.iter().map(|path| File::parse(path)).collect();
    let mut groups: BTreeMap<&[&str], Vec<usize>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate().filter(|(_, file)| file.may_be_data()) {
        groups.entry(&file.rest).or_default().push(index);
    }

    let mut pairing = Pairing::default();
    for group in groups.values() {
        let mut answers = Vec::new();
        for &index in group {
            if files[index].role() == Some(Role::Answer) {
                answers.push(index);
            } else if files[index].is_surely_input() {
                pairing.cases.insert(index, Vec::new());
            }
        }
        answers.sort_by_key(|&answer| files[answer].preference());
        for answer in answers {
            let fitting = group
                .iter()
                .filter_map(|&input| Some((distance(&files[input], &files[answer])?, input)));
            if let Some((_, input)) = fitting.min() {
                pairing.cases.entry(input).or_default().push(answer);
            }
        }
    }

    let used: BTreeSet<&usize> =
        pairing.cases.keys().chain(pairing.cases.values().flatten()).collect();
    for (index, file) in files.iter().enumerate() {
        if let Some(role) = file.role()
            && file.looks_like_half_a_case()
            && !used.contains(&index)
        {
            pairing.left_over.push((index, role));
        }
    }
    pairing
}

/// What a case is called: its input's path without an extension that is all letters.
pub fn case_name(input: &str) -> &str {
    match split_extension(input) {
        (stem, Some(extension)) if extension.chars().all(char::is_alphabetic) => stem,
        _ => input,
    }
}

/// How badly an input fits an answer. The least fits best, and an earlier field counts for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    has_no_role_word: bool,
    differing_words: usize,
    /// As in `a-1` and `a_1`.
    has_other_marks: bool,
}

/// How badly `input` fits `answer`, if it can be its input.
fn distance(input: &File, answer: &File) -> Option<Distance> {
    let only_in_input: Vec<_> =
        input.role_words.iter().filter(|word| !answer.role_words.contains(word)).collect();
    let only_in_answer: Vec<_> =
        answer.role_words.iter().filter(|word| !input.role_words.contains(word)).collect();
    let fits = input.role() != Some(Role::Answer)
        && only_in_input.iter().all(|word| word.role == Role::Input)
        && only_in_answer.iter().all(|word| word.role == Role::Answer);
    fits.then(|| Distance {
        has_no_role_word: input.role().is_none(),
        differing_words: only_in_input.len() + only_in_answer.len(),
        has_other_marks: input.marks() != answer.marks(),
    })
}

impl<'a> File<'a> {
    /// Takes `path` apart into its role words and the rest.
    fn parse(path: &'a str) -> File<'a> {
        let mut file = File { path, role_words: Vec::new(), rest: Vec::new() };
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        for folder in folders.split_terminator('/') {
            file.add_part(folder, Position::WholeFolder, role_of(folder));
        }

        let parts: Vec<&str> = name.split('.').collect();
        for (at, &part) in parts.iter().enumerate() {
            let is_extension = at > 0 && at + 1 == parts.len();
            let may_be_short = at > 0 || matches!(parts[..], [_, number] if is_number(number));
            let role = role_of(part).or(role_of_short(part).filter(|_| may_be_short));
            if !is_extension {
                file.add_part(part, Position::InName, role);
            } else if let Some((word, role, number)) = numbered_role(part) {
                file.add_role_word(word, role, Position::Extension);
                file.rest.push(number);
            } else if !part.eq_ignore_ascii_case("txt") {
                file.add_part(part, Position::Extension, role);
            }
        }
        file
    }

    /// Adds a folder or a part between dots, which has a `role` as a whole or may hold role words.
    fn add_part(&mut self, part: &'a str, position: Position, role: Option<Role>) {
        if let Some(role) = role {
            self.add_role_word(part, role, position);
            return;
        }
        for word in words(part) {
            match role_of(word) {
                Some(role) => self.add_role_word(word, role, Position::InName),
                None => self.rest.push(word),
            }
        }
    }

    fn add_role_word(&mut self, word: &str, role: Role, position: Position) {
        self.role_words.push(RoleWord {
            text: word.to_lowercase(),
            role,
            position,
            index: self.rest.len(),
        });
    }

    /// The role word that says what the file is. In `in/zoom.out`, that is the extension.
    fn deciding_word(&self) -> Option<&RoleWord> {
        self.role_words.iter().max_by_key(|word| word.position)
    }

    fn role(&self) -> Option<Role> {
        self.deciding_word().map(|word| word.role)
    }

    /// Its rank among the answers to one input. The lowest is used.
    fn preference(&self) -> Option<usize> {
        let text = &self.deciding_word()?.text;
        ANSWER_WORDS.iter().chain(&SHORT_ANSWER_WORDS).position(|word| word == text)
    }

    fn name(&self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// What stands between its words.
    fn marks(&self) -> String {
        self.path.chars().filter(|c| !c.is_alphanumeric()).collect()
    }

    /// Whether it can be part of a case, unlike a README, a generator or a backup.
    fn may_be_data(&self) -> bool {
        let name = self.name().to_lowercase();
        let position = self.deciding_word().map(|word| word.position);
        let is_hidden_or_readme = name.starts_with('.') || name.starts_with("readme");
        match position {
            Some(Position::Extension) => true,
            _ if is_hidden_or_readme => false,
            Some(Position::WholeFolder) => true,
            Some(Position::InName) | None => self.has_data_extension(),
        }
    }

    /// Whether its extension is none, `txt`, a role word, or a number such as `2` or `2a`.
    fn has_data_extension(&self) -> bool {
        let (_, Some(extension)) = split_extension(self.path) else { return true };
        let is_role_word =
            self.deciding_word().is_some_and(|word| word.position == Position::Extension);
        let is_backup = extension.ends_with('~');
        let is_numbered = extension.starts_with(|c: char| c.is_ascii_digit()) && !is_backup;
        extension.eq_ignore_ascii_case("txt") || is_role_word || is_numbered
    }

    /// Whether a file with a role word deserves a warning if it is part of no case. `input.txt` and
    /// `in1.csv` do. `input-format.txt`, `output.py` and `1.in.bak` do not.
    fn looks_like_half_a_case(&self) -> bool {
        let (stem, _) = split_extension(self.name());
        let is_numbered = stem.contains(|c: char| c.is_ascii_digit());
        if !self.may_be_data() || !self.has_data_extension() {
            return is_numbered && !stem.contains('.');
        }
        let is_in_name = self.deciding_word().is_some_and(|word| word.position == Position::InName);
        self.role() == Some(Role::Answer) || !is_in_name || is_numbered || role_of(stem).is_some()
    }

    /// Whether it is a case even without an answer. `input-format.txt` is not, and `in3.txt` is.
    fn is_surely_input(&self) -> bool {
        let Some(word) = self.deciding_word() else {
            // Polygon's inputs have no role word.
            return is_number(self.name()) && self.path.rsplit('/').nth(1) == Some("tests");
        };
        let is_numbered = self.name().contains(|c: char| c.is_ascii_digit());
        self.has_data_extension()
            && role_of(&word.text).is_some()
            && (word.position != Position::InName || is_numbered)
    }
}

fn role_of(word: &str) -> Option<Role> {
    role_among(word, &INPUT_WORDS, &ANSWER_WORDS)
}

fn role_of_short(word: &str) -> Option<Role> {
    role_among(word, &SHORT_INPUT_WORDS, &SHORT_ANSWER_WORDS)
}

/// Takes apart an `extension` such as `in2` or `ans_2`: its role word, that role, and the number.
fn numbered_role(extension: &str) -> Option<(&str, Role, &str)> {
    let [word, number] = words(extension).collect::<Vec<_>>()[..] else { return None };
    let role = role_of(word).or(role_of_short(word))?;
    is_number(number).then_some((word, role, number))
}

fn role_among(word: &str, inputs: &[&str], answers: &[&str]) -> Option<Role> {
    let is_among = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    if is_among(inputs) { Some(Role::Input) } else { is_among(answers).then_some(Role::Answer) }
}

/// The words and numbers of a name: `testInput_1` has `test`, `Input` and `1`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let pieces =
        name.split(['-', '_', ' ']).flat_map(move |piece| piece.as_bytes().chunk_by(is_same_word));
    // A word ends only beside an ASCII character, so each is whole UTF-8.
    pieces.filter_map(|word| str::from_utf8(word).ok())
}

fn split_extension(path: &str) -> (&str, Option<&str>) {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, Some(extension)),
        _ => (path, None),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case as `name=answer`, and each file that is left over as `?file`.
    fn pairs(paths: &str) -> String {
        let paths: Vec<String> = paths.split(' ').map(String::from).collect();
        let pairing = pair(&paths);
        let mut shown = Vec::new();
        for (input, answers) in pairing.cases {
            let answers: Vec<&str> = answers.iter().map(|&answer| paths[answer].as_str()).collect();
            shown.push(format!("{}={}", case_name(&paths[input]), answers.join("+")));
        }
        shown.extend(pairing.left_over.iter().map(|&(file, _)| format!("?{}", paths[file])));
        shown.join(" ")
    }

    #[test]
    fn an_input_and_its_answer_differ_only_in_their_role_words() {
        for (input, answer, name) in [
            ("1.in", "1.ans", "1"),
            ("tests/01", "tests/01.a", "tests/01"),
            ("input/input0.txt", "output/output0.txt", "input/input0"),
            ("in/a.in", "out/a.out", "in/a"),
            ("in/all_in.txt", "out/all_in.txt", "in/all_in"),
            ("in/x.txt", "out/x.ans", "in/x"),
            ("in/1.csv", "out/1.csv", "in/1"),
            ("in2.txt", "ans2.txt", "in2"),
            ("input.txt", "expected_output.txt", "input"),
            ("A.in2", "A.ans2", "A.in2"),
            ("task.i01", "task.o01", "task.i01"),
            ("p.in.2a", "p.out.2a", "p.in.2a"),
            ("02/TASK.INP", "02/TASK.OUT", "02/TASK"),
            ("I.1", "O.1", "I.1"),
            ("001.dat", "001.ans", "001"),
            ("3-sum.in", "3-sum.ok", "3-sum"),
            ("testInput1.txt", "testOutput1.txt", "testInput1"),
            ("1.txt", "1_ans.txt", "1"),
            ("out-of-range.in", "out-of-range.ans", "out-of-range"),
            ("задача1.in", "задача1.sol", "задача1"),
        ] {
            assert_eq!(pairs(&format!("{input} {answer}")), format!("{name}={answer}"));
        }
    }

    #[test]
    fn what_does_not_pair_is_told_apart() {
        for (paths, expected) in [
            (
                "zoom-in.in zoom-in.ans zoom-out.in zoom-out.ans",
                "zoom-in=zoom-in.ans zoom-out=zoom-out.ans",
            ),
            ("a-1.in a_1.in a_1.ans a-1.ans", "a-1=a-1.ans a_1=a_1.ans"),
            ("a.in i.in i.ans", "a= i=i.ans"),
            ("1.in 1.out 1.ans", "1=1.ans+1.out"),
            ("A.in A.ans A.in2 A.out2 A.in_3", "A=A.ans A.in2=A.out2 A.in_3="),
            (
                "input.txt 1.dat in2.csv out2.csv in/3.csv",
                "?input.txt ?1.dat ?in2.csv ?out2.csv ?in/3.csv",
            ),
            ("in3.txt tests/02 2.ans", "in3= tests/02= ?2.ans"),
            (
                "README in/README.txt gen_input.py output.py input-format.txt 1.in.bak 1.any in/gen.py",
                "",
            ),
        ] {
            assert_eq!(pairs(paths), expected);
        }
    }
}
