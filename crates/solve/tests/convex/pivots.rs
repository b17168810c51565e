//! The simplex method, against Newton steps on the same problem.

use momfit_norm::{Face, Norm, Vectors};
use momfit_solve::{Dense, Problem};

use crate::common::{Data, assert_close, losses, norms, solve};

/// The same norm without its terms, which leaves the solver nothing to pivot on.
struct Termless<'a>(&'a dyn Norm);

impl Norm for Termless<'_> {
    fn value(&self, t: &[f64]) -> f64 {
        self.0.value(t)
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        self.0.prox(v, step);
    }

    fn null_space(&self, p: usize) -> Vectors {
        self.0.null_space(p)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        self.0.face(t)
    }
}

#[test]
fn pivots_reach_the_optimum_to_rounding_with_exact_zeros_and_ties() {
    for (n, p, ridge) in [(40, 12, 0.0), (40, 12, 0.05), (20, 32, 0.0), (2500, 12, 0.0)] {
        let data = Data::new(n, p, 11);
        let design = Dense::new(data.x.as_ref());
        let weights: Vec<f64> = (0..n).map(|i| (i % 7) as f64 * (1.0 + (i as f64).sin())).collect();
        for (loss_name, loss) in losses().iter().filter(|(_, loss)| loss.is_v_shaped()) {
            for (name, norm) in norms(p).iter().filter(|(_, norm)| norm.terms(p).is_some()) {
                let plain = Problem::new(&design, data.targets(&**loss), &**loss, &**norm, 0.05);
                let problem = Problem { weights: Some(&weights), ridge, ..plain };
                let fit = solve(&problem);
                let other = solve(&Problem { norm: &Termless(&**norm), ..problem });
                let what = format!("{n} x {p}, ridge {ridge}, {loss_name} {name}: {fit:?}");
                assert_close(problem.objective(&fit.coefficients), other.objective, 1e-7, &what);
                assert!(fit.dual_gap <= 1e-11 * fit.objective && fit.iterations < 15, "{what}");
                let terms = norm.terms(p).unwrap().dots(&fit.coefficients.slopes);
                assert!(terms.iter().all(|&term| term == 0.0 || term.abs() > 1e-9), "{what}");
            }
        }
    }
}
