//! The seeded percentile bootstrap.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Interval;

const RESAMPLES: usize = 2000;
const FEWEST_UNITS: usize = 10;

/// The 95% interval of `score` over draws of `units` with replacement. Too few units give none.
pub fn resampled<T>(units: &[T], score: impl Fn(&[&T]) -> Option<f64>) -> Option<Interval> {
    if units.len() < FEWEST_UNITS {
        return None;
    }
    // ChaCha's raw stream is the same in every release of its crate; `rand`'s ranges are not.
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draw = |_| &units[((u64::from(random.next_u32()) * units.len() as u64) >> 32) as usize];
    let mut scores: Vec<f64> =
        (0..RESAMPLES).filter_map(|_| score(&(0..units.len()).map(&mut draw).collect::<Vec<_>>())).collect();
    scores.sort_by(f64::total_cmp);
    let tail = scores.len() / 40;
    scores.get(tail).zip(scores.iter().nth_back(tail)).map(|(&low, &high)| Interval { low, high })
}
