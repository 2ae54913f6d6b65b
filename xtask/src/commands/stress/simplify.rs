//! Simplifies the random choices behind a failing input, as Hypothesis does.
//!
//! A generator that draws a length and then values may have made the choices
//! `3, 17, 640, 980`. We try it on fewer choices and on lower ones, such as
//! `2, 640, 980`, and keep each change with which the input still fails.

use crate::judging::testkit::Generated;

/// Changes to two choices at once are tried only this far apart.
const MAX_DISTANCE: usize = 12;
/// The most choices in one element of a list, such as one test of a file.
const MAX_ELEMENT: usize = 100;

/// The generator and the solution that a search works on.
pub trait Subject {
    /// Runs the generator on a `script` of choices, which is far cheaper than judging.
    fn replay(&mut self, script: &[u128]) -> Option<Generated>;
    /// Whether the solution fails on `candidate` as it did at first.
    fn fails(&mut self, candidate: &Generated) -> bool;
    /// Whether the search has had its time.
    fn is_stopped(&self) -> bool;
}

/// How complex an input is. Every change lowers this, so the search ends.
fn complexity(generated: &Generated) -> (usize, usize, &[u128]) {
    let tokens = generated.input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    (tokens.count(), generated.choices.len(), &generated.choices)
}

/// The simplest input that we can reach from a `failure`. Its first choice is never deleted.
pub fn simplify(failure: Generated, subject: &mut dyn Subject) -> Generated {
    let mut search = Search { best: failure, subject };
    loop {
        let before = search.best.choices.clone();
        search.for_each_choice(Search::shorten_list);
        search.for_each_choice(Search::lower);
        // These cost more, so they wait until the others are stuck.
        if search.best.choices == before {
            search.for_each_choice(Search::delete_run);
            search.for_each_choice(Search::lower_with_others);
        }
        if search.best.choices == before {
            return search.best;
        }
    }
}

/// The simplest failure so far. In the methods, `at` is the index of one of its choices.
struct Search<'s> {
    best: Generated,
    subject: &'s mut dyn Subject,
}

impl Search<'_> {
    /// Applies one `pass` to each choice in turn, while the list may grow shorter.
    fn for_each_choice(&mut self, pass: fn(&mut Self, usize)) {
        let mut at = 0;
        while at < self.best.choices.len() && !self.subject.is_stopped() {
            pass(self, at);
            at += 1;
        }
    }

    /// If lowering the choice `at` makes the generator draw fewer choices, it is a list's length.
    /// Then this deletes elements from anywhere in that list, many at a time first.
    fn shorten_list(&mut self, at: usize) {
        let Some(width) = self.width_of_element(at) else { return };
        let mut count = self.choice(at).min(self.best.choices.len() as u128) as usize;
        while count > 0 {
            let mut start = at + 1;
            while start < self.best.choices.len() && !self.subject.is_stopped() {
                if !self.delete_elements(at, start, count, width) {
                    start += if count == 1 { 1 } else { (count * width / 2).max(1) };
                }
            }
            count /= 2;
        }
    }

    /// How many choices fewer the generator makes if the choice `at` is one lower, if any.
    fn width_of_element(&mut self, at: usize) -> Option<usize> {
        let mut script = self.best.choices.clone();
        script[at] = script[at].checked_sub(1)?;
        let width = script.len().checked_sub(self.subject.replay(&script)?.choices.len())?;
        (width > 0).then_some(width)
    }

    /// Tries to delete `count` elements of `width` choices each, from `start` on, in the list whose
    /// length is the choice `at`. Returns whether that has worked.
    fn delete_elements(&mut self, at: usize, start: usize, count: usize, width: usize) -> bool {
        let Some(length) = self.choice(at).checked_sub(count as u128) else { return false };
        let mut script = self.best.choices.clone();
        script[at] = length;
        if self.try_exactly(&without(&script, start, |offset| offset < count * width)) {
            return true;
        }

        // An element may be spread over several arrays, each about as long as the choice says.
        if width > 1 {
            let old_length = self.choice(at).min(script.len() as u128) as usize;
            for stride in old_length..=old_length + 2 {
                let is_deleted = |offset| offset % stride < count && offset / stride < width;
                if self.try_exactly(&without(&script, start, is_deleted)) {
                    return true;
                }
            }
        }

        // Elements may also differ in width.
        if count == 1 {
            for width in 1..=MAX_ELEMENT.min(script.len() - start) {
                if self.try_exactly(&without(&script, start, |offset| offset < width)) {
                    return true;
                }
            }
        }
        false
    }

    /// Deletes a few choices from `at` on. That shortens a list whose length is not drawn first,
    /// as in `while rng.chance(..) { .. }`.
    fn delete_run(&mut self, at: usize) {
        for width in 1..=4 {
            let choices = &self.best.choices;
            if at > 0 && at + width <= choices.len() {
                self.try_script(&[&choices[..at], &choices[at + width..]].concat());
            }
        }
    }

    /// Lowers one choice as far as it goes.
    fn lower(&mut self, at: usize) {
        self.move_far(&[at], None);
        // Bisecting misses failures that depend on a remainder.
        for value in (1..self.choice(at)).take(16) {
            let mut script = self.best.choices.clone();
            script[at] = value;
            if self.try_script(&script) {
                break;
            }
        }
    }

    /// Lowers the choice `at` together with others, since a failure may need equal values, or a
    /// fixed difference or sum.
    fn lower_with_others(&mut self, at: usize) {
        let later = at..self.best.choices.len();
        let equals: Vec<usize> =
            later.filter(|&other| self.choice(other) == self.choice(at)).collect();
        self.move_far(&equals, None);
        for other in at + 1..=at + MAX_DISTANCE {
            self.move_far(&[at, other], None);
            self.move_far(&[at], Some(other));
        }
    }

    /// Lowers some choices by as much as possible, and raises another by the same.
    fn move_far(&mut self, lowered: &[usize], raised: Option<usize>) {
        let base = self.best.choices.clone();
        if lowered.iter().chain(&raised).any(|&at| at >= base.len()) {
            return;
        }
        let most = lowered.iter().map(|&at| base[at]).min().unwrap_or(0);
        let mut moves = |amount: u128| {
            let mut script = base.clone();
            for &at in lowered {
                script[at] -= amount;
            }
            if let Some(at) = raised {
                script[at] = script[at].saturating_add(amount);
            }
            self.try_script(&script)
        };
        if most == 0 || moves(most) {
            return;
        }
        let mut possible = 0;
        let mut impossible = most;
        while possible + 1 < impossible {
            let amount = possible.midpoint(impossible);
            if moves(amount) { possible = amount } else { impossible = amount }
        }
    }

    fn choice(&self, at: usize) -> u128 {
        self.best.choices.get(at).copied().unwrap_or(0)
    }

    /// Takes what `script` makes if that is simpler and still fails, and returns whether it has.
    fn try_script(&mut self, script: &[u128]) -> bool {
        self.try_if(script, |_| true)
    }

    /// Accepts the script only if the generator consumes all of it. Otherwise we deleted half of
    /// an element.
    fn try_exactly(&mut self, script: &[u128]) -> bool {
        self.try_if(script, |candidate| candidate.choices.len() == script.len())
    }

    /// Like [`Search::try_script`], but judges only a candidate that `is_worth_judging`.
    fn try_if(&mut self, script: &[u128], is_worth_judging: impl Fn(&Generated) -> bool) -> bool {
        if self.subject.is_stopped() {
            return false;
        }
        let Some(candidate) = self.subject.replay(script) else { return false };
        let is_better = is_worth_judging(&candidate)
            && complexity(&candidate) < complexity(&self.best)
            && self.subject.fails(&candidate);
        if is_better {
            self.best = candidate;
        }
        is_better
    }
}

/// `script` without some choices. `is_deleted` gets the offset of each from `start` on.
fn without(script: &[u128], start: usize, is_deleted: impl Fn(usize) -> bool) -> Vec<u128> {
    let kept = (0..script.len()).filter(|&at| at < start || !is_deleted(at - start));
    kept.map(|at| script[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Draw<'a> = &'a mut dyn FnMut(u128) -> u128;

    /// A generator of numbers, and the bug that some of them show.
    struct Planted(fn(Draw) -> Vec<u128>, fn(&[u128]) -> bool);

    impl Subject for Planted {
        fn replay(&mut self, script: &[u128]) -> Option<Generated> {
            let mut choices = Vec::new();
            let numbers = self.0(&mut |max| {
                choices.push(script.get(choices.len()).map_or(max, |&choice| choice.min(max)));
                choices[choices.len() - 1]
            });
            let input: String = numbers.iter().map(|number| format!("{number} ")).collect();
            Some(Generated { input: input.into(), choices })
        }

        fn fails(&mut self, candidate: &Generated) -> bool {
            let words = str::from_utf8(&candidate.input).unwrap().split_whitespace();
            let numbers: Vec<u128> = words.map(|word| word.parse().unwrap()).collect();
            self.1(&numbers)
        }

        fn is_stopped(&self) -> bool {
            false
        }
    }

    fn list(draw: Draw) -> Vec<u128> {
        (0..=draw(9)).map(|_| draw(1000)).collect()
    }

    fn has_pair(numbers: &[u128], is_bad: fn(u128, u128) -> bool) -> bool {
        (0..numbers.len())
            .any(|second| numbers[..second].iter().any(|&first| is_bad(first, numbers[second])))
    }

    fn simplest(mut planted: Planted, script: &[u128]) -> String {
        let failure = planted.replay(script).unwrap();
        assert!(planted.fails(&failure));
        String::from_utf8(simplify(failure, &mut planted).input).unwrap().trim().into()
    }

    #[test]
    fn finds_two_thresholds_in_order() {
        let planted = Planted(list, |all| has_pair(all, |a, b| a >= 500 && b >= 900));
        assert_eq!(simplest(planted, &[5, 3, 777, 20, 1, 954, 8]), "500 900");
    }

    #[test]
    fn lowers_equal_values_together() {
        let planted = Planted(list, |all| has_pair(all, |a, b| a == b && a > 4));
        assert_eq!(simplest(planted, &[3, 612, 7, 612, 9]), "5 5");
    }

    #[test]
    fn gathers_a_sum_into_fewer_values() {
        let planted = Planted(list, |all| all.iter().sum::<u128>() > 1500);
        assert_eq!(simplest(planted, &[4, 400, 400, 400, 400, 400]), "501 1000");
    }

    #[test]
    fn deletes_an_element_from_parallel_arrays() {
        let arrays = |draw: Draw| (0..2 * (1 + draw(9))).map(|_| draw(1000)).collect();
        let is_bad =
            |all: &[u128]| all.iter().zip(&all[all.len() / 2..]).any(|pair| pair == (&70, &80));
        assert_eq!(simplest(Planted(arrays, is_bad), &[2, 1, 70, 3, 4, 80, 6]), "70 80");
    }

    #[test]
    fn deletes_whole_tests_of_different_lengths() {
        let tests =
            |draw: Draw| (0..=draw(5)).flat_map(|_| [list(draw), vec![2000]].concat()).collect();
        let planted = Planted(tests, |all| all.windows(2).any(|pair| pair == [33, 44]));
        assert_eq!(simplest(planted, &[2, 3, 1, 2, 3, 4, 1, 33, 44, 0, 9]), "33 44 2000");
    }
}
