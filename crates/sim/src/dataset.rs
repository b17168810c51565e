//! Generated rows, and the measures of an estimate against their truth.

/// Rows drawn from a [`Scenario`](crate::Scenario), with the truth behind them.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// The number of rows.
    pub n: usize,
    /// The number of columns.
    pub p: usize,
    /// The cells, column after column: row `i` of column `j` is `x[j * n + i]`.
    pub x: Vec<f64>,
    /// The targets: real numbers, or the labels -1 and 1.
    pub y: Vec<f64>,
    /// The true coefficients.
    pub truth: Vec<f64>,
    /// The true intercept.
    pub intercept: f64,
    /// Whether each row was tampered with.
    pub corrupted: Vec<bool>,
    /// The group of each column: up to 30 runs of neighbours, numbered from 0.
    pub groups: Vec<usize>,
}

impl Dataset {
    /// The Euclidean distance from `coefficients` to the truth.
    pub fn error(&self, coefficients: &[f64]) -> f64 {
        distance(coefficients, 1.0, &self.truth, 1.0)
    }

    /// The distance once both have length 1, since labels say nothing about length. All-zero
    /// coefficients score as orthogonal ones do: the square root of 2.
    pub fn direction_error(&self, coefficients: &[f64]) -> f64 {
        match length(coefficients) {
            0.0 => std::f64::consts::SQRT_2,
            size => distance(coefficients, size, &self.truth, length(&self.truth)),
        }
    }

    /// `x . coefficients + intercept` for each row.
    pub fn predict(&self, coefficients: &[f64], intercept: f64) -> Vec<f64> {
        let mut predictions = vec![intercept; self.n];
        for (column, &effect) in self.x.chunks(self.n).zip(coefficients) {
            if effect != 0.0 {
                predictions.iter_mut().zip(column).for_each(|(u, cell)| *u += effect * cell);
            }
        }
        predictions
    }

    /// The rows that were not tampered with.
    pub fn clean(&self) -> Self {
        let keep = |values: &[f64]| -> Vec<f64> {
            let rows = values.iter().zip(self.corrupted.iter().cycle());
            rows.filter(|(_, bad)| !**bad).map(|(value, _)| *value).collect()
        };
        let (x, y) = (keep(&self.x), keep(&self.y));
        let (n, truth, groups) = (y.len(), self.truth.clone(), self.groups.clone());
        Self { n, x, y, truth, corrupted: vec![false; n], groups, ..*self }
    }
}

pub(crate) fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt()
}

fn distance(a: &[f64], a_unit: f64, b: &[f64], b_unit: f64) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a / a_unit - b / b_unit).powi(2)).sum::<f64>().sqrt()
}
