//! Causal attention over what a model keeps of earlier tokens.

use pulp::Arch;

const LANES: usize = 8;

/// One head's keys and values for each token of a text, gathered so that they stay in the cache.
#[derive(Default)]
pub struct Head {
    pub keys: Vec<f32>,
    pub values: Vec<f32>,
}

impl Head {
    /// The values of the first `seen` tokens, mixed by how well their keys match `query`.
    pub fn attend(&self, query: &[f32], seen: usize) -> Vec<f32> {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let (size, mut shares) = (query.len(), Vec::with_capacity(seen));
                let scale = (size as f32).sqrt().recip();
                for key in self.keys.chunks_exact(size).take(seen) {
                    shares.push(dot(query, key) * scale);
                }
                let top = shares.iter().copied().fold(f32::MIN, f32::max);
                shares.iter_mut().for_each(|share| *share = (*share - top).exp());
                let (total, mut mixed) = (shares.iter().sum::<f32>(), vec![0.0; size]);
                for (share, value) in shares.iter().zip(self.values.chunks_exact(size)) {
                    let share = share / total;
                    for (sum, part) in mixed.iter_mut().zip(value) {
                        *sum += share * part;
                    }
                }
                mixed
            },
        )
    }
}

/// In separate running sums, which the compiler may then keep in one register.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Turns each head of `heads` to its token's position, given as the sine and cosine for each pair of its two halves.
pub fn rotate(heads: &mut [f32], position: &[(f32, f32)]) {
    for head in heads.chunks_exact_mut(2 * position.len()) {
        let (first, second) = head.split_at_mut(position.len());
        for ((a, b), (sin, cos)) in first.iter_mut().zip(second).zip(position) {
            (*a, *b) = (*a * cos - *b * sin, *a * sin + *b * cos);
        }
    }
}
