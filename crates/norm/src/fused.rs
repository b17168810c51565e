//! The fused norm.

use std::ops::Range;

use crate::chain::{Chain, constants};
use crate::error::{check_l1_ratio, check_length};
use crate::{Face, L1, Norm, NormError, TotalVariation, Vectors, dual};

/// `l1_ratio * sum |t_j| + (1 - l1_ratio) * sum |t_{j+1} - t_j|`, the penalty of the fused LASSO.
/// It finds a few constant segments among zeros.
///
/// ```
/// use momfit_norm::{Fused, Norm};
///
/// let mut v = [0.0, 0.0, 9.0];
/// Fused::new(3, 0.5)?.prox(&mut v, 4.0);
/// assert_eq!(v, [0.0, 0.0, 5.0]);
/// # Ok::<(), momfit_norm::NormError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Fused {
    l1_ratio: f64,
    /// One free chain, until a restriction cuts it where it drops columns.
    chains: Vec<(Range<usize>, Chain)>,
}

impl Fused {
    /// The norm on `p` columns, in which L1 has the share `l1_ratio`, from 0 to 1.
    pub fn new(p: usize, l1_ratio: f64) -> Result<Self, NormError> {
        check_l1_ratio(l1_ratio)?;
        Ok(Self { l1_ratio, chains: vec![(0..p, Chain::FREE)] })
    }

    fn tv_ratio(&self) -> f64 {
        1.0 - self.l1_ratio
    }
}

impl Norm for Fused {
    fn value(&self, t: &[f64]) -> f64 {
        let jumps: f64 =
            self.chains.iter().map(|(span, chain)| chain.value(&t[span.clone()])).sum();
        self.l1_ratio * L1::default().value(t) + self.tv_ratio() * jumps
    }

    /// Thresholding keeps the order of neighbours, so it can follow the prox of total variation.
    fn prox(&self, v: &mut [f64], step: f64) {
        for (span, chain) in &self.chains {
            chain.prox(&mut v[span.clone()], step * self.tv_ratio());
        }
        L1::default().prox(v, step * self.l1_ratio);
    }

    fn dual(&self, g: &[f64]) -> f64 {
        match self.l1_ratio {
            0.0 => TotalVariation::free().dual(g),
            1.0 => L1::default().dual(g),
            _ => dual::from_prox(self, g),
        }
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        check_length("the fused penalty", self.chains.last().map_or(0, |(span, _)| span.end), p)
    }

    fn null_space(&self, p: usize) -> Vectors {
        if self.l1_ratio == 0.0 { constants(p) } else { Vectors::default() }
    }

    fn shares_scale(&self) -> bool {
        true
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        if self.l1_ratio == 0.0 {
            return None;
        }
        let (mut chains, mut done) = (Vec::new(), 0);
        for (span, chain) in &self.chains {
            let inside = columns[done..].partition_point(|&j| j < span.end);
            for run in columns[done..done + inside].chunk_by(|a, b| a + 1 == *b) {
                let tied_start = chain.tied_start || run[0] > span.start;
                let tied_end = chain.tied_end || run[0] + run.len() < span.end;
                chains.push((done..done + run.len(), Chain { tied_start, tied_end }));
                done += run.len();
            }
        }
        Some(Box::new(Self { l1_ratio: self.l1_ratio, chains }))
    }

    fn terms(&self, p: usize) -> Option<Vectors> {
        let mut terms = Vectors::default();
        for (span, chain) in self.chains.iter().filter(|_| self.l1_ratio < 1.0) {
            chain.add_terms(&mut terms, span.clone(), self.tv_ratio());
        }
        (0..p).filter(|_| self.l1_ratio > 0.0).for_each(|j| terms.push([(j, self.l1_ratio)]));
        Some(terms)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        for (span, chain) in &self.chains {
            chain.add_face(&mut face, &t[span.clone()], span.start, self.l1_ratio, self.tv_ratio());
        }
        Some(face)
    }
}
