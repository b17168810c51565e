//! A list of sparse vectors.

/// A list of sparse vectors, stored end to end.
///
/// ```
/// let mut basis = momfit_norm::Vectors::default();
/// basis.push([(0, 1.0), (1, 1.0)]);
/// basis.push([(3, -1.0)]);
/// assert_eq!(basis.dots(&[1.0, 2.0, 3.0, 4.0]), [3.0, -4.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vectors {
    ends: Vec<usize>,
    indices: Vec<usize>,
    values: Vec<f64>,
}

impl Vectors {
    /// The unit vector of each index.
    pub fn units(indices: impl IntoIterator<Item = usize>) -> Self {
        let indices: Vec<usize> = indices.into_iter().collect();
        Self { ends: (1..=indices.len()).collect(), values: vec![1.0; indices.len()], indices }
    }

    /// Appends the vector with these `(index, value)` entries.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (usize, f64)>) {
        for (index, value) in entries {
            self.indices.push(index);
            self.values.push(value);
        }
        self.ends.push(self.indices.len());
    }

    /// The number of vectors.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no vectors.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The indices and values of vector `k`.
    #[inline]
    pub fn get(&self, k: usize) -> (&[usize], &[f64]) {
        let span = if k == 0 { 0 } else { self.ends[k - 1] }..self.ends[k];
        (&self.indices[span.clone()], &self.values[span])
    }

    /// The indices and values of each vector.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[usize], &[f64])> {
        (0..self.len()).map(|k| self.get(k))
    }

    /// The indices of all entries, vector after vector.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// The inner product of each vector with `x`.
    pub fn dots(&self, x: &[f64]) -> Vec<f64> {
        self.iter()
            .map(|(at, values)| at.iter().zip(values).map(|(&j, v)| x[j] * v).sum())
            .collect()
    }

    /// Adds `sum factors[k] * vector[k]` to `x`.
    pub fn add_to(&self, x: &mut [f64], factors: &[f64]) {
        for ((at, values), factor) in self.iter().zip(factors) {
            for (&j, v) in at.iter().zip(values) {
                x[j] += factor * v;
            }
        }
    }

    /// Removes from `x` its part along these vectors, which must be orthonormal.
    pub fn project_off(&self, x: &mut [f64]) {
        let factors: Vec<f64> = self.dots(x).iter().map(|dot| -dot).collect();
        self.add_to(x, &factors);
    }
}
