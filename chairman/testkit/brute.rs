//! Plays out every order, lowest first.

pub fn answer(input: &str) -> String {
    let numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    let tasks = numbers[0];
    let prefers = |a: usize, b: usize| numbers[(a - 1) * tasks + b] == 1;
    let favourite_wins = |order: &[usize]| {
        let chosen =
            order.iter().copied().reduce(|best, new| if prefers(new, best) { new } else { best });
        chosen == numbers.last().copied()
    };

    let mut order = Vec::new();
    if !complete(&mut order, tasks, &favourite_wins) {
        return "-1\n".to_string();
    }
    order.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// Extends `order` to the first permutation that is `good`, if there is one.
fn complete(order: &mut Vec<usize>, tasks: usize, good: &dyn Fn(&[usize]) -> bool) -> bool {
    for task in 1..=tasks {
        if !order.contains(&task) {
            order.push(task);
            if complete(order, tasks, good) {
                return true;
            }
            order.pop();
        }
    }
    order.len() == tasks && good(order)
}
