//! The best run that ends at a number extends the one before, if that helps.

pub fn best_sum(numbers: &[i64]) -> i64 {
    let mut best = i64::MIN;
    let mut ending_here = 0;
    for &number in numbers {
        ending_here = number + ending_here.max(0);
        best = best.max(ending_here);
    }
    best
}
