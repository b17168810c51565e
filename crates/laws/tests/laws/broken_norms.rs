//! Plausible mistakes in a norm, each with the law that catches it.

use momfit_laws::{NormLaw, Violation, check_norm};
use momfit_norm::{
    Face, Fused, Group, L1, L2, Norm, NormError, Nuclear, Quadratic, Slope, TotalVariation, Vectors,
};

/// The one method of a correct norm that is replaced. Each gets the correct norm first.
enum Mistake {
    Value(fn(&dyn Norm, &[f64]) -> f64),
    Prox(fn(&dyn Norm, &mut [f64], f64)),
    Dual(fn(&[f64]) -> f64),
    NullSpace(fn(usize) -> Vectors),
    Restrict(fn(&[usize]) -> Box<dyn Norm>),
    Sweep(fn(&mut dyn Quadratic, &mut [f64], f64)),
    Face(fn(&mut Face)),
    Terms(fn(usize) -> Vectors),
    Derivative(fn(&mut [f64])),
    IgnoresSigns,
}

struct Broken<N>(N, Mistake);

impl<N: Norm> Norm for Broken<N> {
    fn value(&self, t: &[f64]) -> f64 {
        if let Mistake::Value(value) = self.1 { value(&self.0, t) } else { self.0.value(t) }
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        if let Mistake::Prox(prox) = self.1 { prox(&self.0, v, step) } else { self.0.prox(v, step) }
    }

    fn dual(&self, g: &[f64]) -> f64 {
        if let Mistake::Dual(dual) = self.1 { dual(g) } else { self.0.dual(g) }
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        self.0.check(p)
    }

    fn null_space(&self, p: usize) -> Vectors {
        if let Mistake::NullSpace(basis) = self.1 { basis(p) } else { self.0.null_space(p) }
    }

    fn ignores_signs(&self) -> bool {
        matches!(self.1, Mistake::IgnoresSigns)
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        if let Mistake::Restrict(restrict) = self.1 { Some(restrict(columns)) } else { None }
    }

    fn sweep(&self, model: &mut dyn Quadratic, t: &mut [f64], lambda: f64) -> bool {
        let Mistake::Sweep(sweep) = self.1 else { return false };
        sweep(model, t, lambda);
        true
    }

    fn terms(&self, p: usize) -> Option<Vectors> {
        if let Mistake::Terms(terms) = self.1 { Some(terms(p)) } else { None }
    }

    fn prox_derivative(&self, v: &[f64], step: f64) -> Option<Vec<f64>> {
        let Mistake::Derivative(spoil) = self.1 else { return None };
        let mut derivative = self.0.prox_derivative(v, step)?;
        spoil(&mut derivative);
        Some(derivative)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let Mistake::Face(spoil) = self.1 else { return None };
        let mut face = self.0.face(t)?;
        spoil(&mut face);
        Some(face)
    }
}

#[track_caller]
fn breaks(law: NormLaw, norm: impl Norm, mistake: Mistake) -> Violation {
    let violation = check_norm(&Broken(norm, mistake)).unwrap_err();
    assert_eq!(violation.law, law.into(), "{violation}");
    violation
}

fn soft(x: f64, threshold: f64) -> f64 {
    x - x.clamp(-threshold, threshold)
}

#[test]
fn a_slope_prox_that_forgets_to_unsort() {
    let prox = |norm: &dyn Norm, v: &mut [f64], step| {
        v.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
        norm.prox(v, step);
    };
    breaks(NormLaw::ProxCertificate, Slope::new(5), Mistake::Prox(prox));
}

#[test]
fn a_slope_prox_that_does_not_pool() {
    let prox = |_: &dyn Norm, v: &mut [f64], step: f64| {
        let mut order: Vec<usize> = (0..v.len()).collect();
        order.sort_by(|&a, &b| v[b].abs().total_cmp(&v[a].abs()));
        for (j, a) in order.into_iter().zip(Slope::new(5).weights()) {
            v[j] = soft(v[j], step * a);
        }
    };
    breaks(NormLaw::ProxCertificate, Slope::new(5), Mistake::Prox(prox));
}

#[test]
fn slope_weights_that_rise() {
    let value =
        |_: &dyn Norm, t: &[f64]| t[0].abs().max(t[1].abs()) + 3.0 * t[0].abs().min(t[1].abs());
    breaks(NormLaw::Triangle, Slope::new(2), Mistake::Value(value));
}

#[test]
fn a_tv_dual_by_prefix_sums_is_shrunk_to_two_entries() {
    let dual =
        |g: &[f64]| (1..=g.len()).map(|k| g[..k].iter().sum::<f64>().abs()).fold(0.0, f64::max);
    let report = breaks(NormLaw::Dual, TotalVariation::anchored(), Mistake::Dual(dual)).to_string();
    let x = report.split_once("x: [").unwrap().1.split_once(']').unwrap().0;
    assert_eq!(x.split(", ").count(), 2, "{report}");
    assert!(report.starts_with("broken law: dual agrees with the default"), "{report}");
}

#[test]
fn a_tv_prox_that_ignores_the_anchor() {
    let prox = |_: &dyn Norm, v: &mut [f64], step| TotalVariation::free().prox(v, step);
    breaks(NormLaw::ProxCertificate, TotalVariation::anchored(), Mistake::Prox(prox));
}

#[test]
fn a_fused_prox_that_thresholds_first() {
    let prox = |_: &dyn Norm, v: &mut [f64], step: f64| {
        L1::default().prox(v, 0.5 * step);
        TotalVariation::free().prox(v, 0.5 * step);
    };
    breaks(NormLaw::ProxCertificate, Fused::new(4, 0.5).unwrap(), Mistake::Prox(prox));
}

#[test]
fn a_seminorm_that_hides_its_null_space() {
    breaks(NormLaw::NullSpace, TotalVariation::free(), Mistake::NullSpace(|_| Vectors::default()));
}

#[test]
fn a_null_space_that_is_not_normalized() {
    let ones = |p| {
        let mut basis = Vectors::default();
        basis.push((0..p).map(|j| (j, 1.0)));
        basis
    };
    breaks(NormLaw::NullSpace, TotalVariation::free(), Mistake::NullSpace(ones));
}

#[test]
fn a_squared_length() {
    breaks(NormLaw::Homogeneity, L2, Mistake::Value(|norm, t| norm.value(t).powi(2)));
}

#[test]
fn a_shrinkage_that_divides_by_zero() {
    let prox = |norm: &dyn Norm, v: &mut [f64], step: f64| {
        let length = norm.value(v);
        v.iter_mut().for_each(|v| *v *= (length - step).max(0.0) / length);
    };
    breaks(NormLaw::Defined, L2, Mistake::Prox(prox));
}

#[test]
fn an_absolute_epsilon() {
    let prox = |norm: &dyn Norm, v: &mut [f64], step: f64| {
        let length = norm.value(v);
        v.iter_mut().for_each(|v| *v *= (length - step).max(0.0) / (length + 1e-30));
    };
    breaks(NormLaw::ExtremeScales, L2, Mistake::Prox(prox));
}

#[test]
fn a_panic_on_the_empty_vector() {
    let dual = |g: &[f64]| g.iter().map(|g| g.abs()).reduce(f64::max).expect("no entries");
    let violation = breaks(NormLaw::Dual, L1::default(), Mistake::Dual(dual));
    assert!(violation.found.contains("no entries") && violation.input.contains("x: []"));
}

#[test]
fn a_group_dual_that_forgets_the_weights() {
    let dual = |g: &[f64]| g[0].hypot(g[1]).max(g[2].abs());
    breaks(NormLaw::Dual, Group::new(&[0, 0, 1]), Mistake::Dual(dual));
}

#[test]
fn a_slope_restriction_that_picks_weights_by_column() {
    let restrict = |columns: &[usize]| -> Box<dyn Norm> {
        let weights: Vec<f64> = columns.iter().map(|&j| Slope::new(4).weights()[j]).collect();
        Box::new(Slope::weighted(weights).unwrap())
    };
    breaks(NormLaw::Restriction, Slope::new(4), Mistake::Restrict(restrict));
}

#[test]
fn a_sweep_that_does_not_scale_its_threshold() {
    let sweep = |model: &mut dyn Quadratic, t: &mut [f64], lambda| {
        for (j, t) in t.iter_mut().enumerate() {
            if model.curvature(j) > 0.0 {
                let moved = soft(*t - model.slope(j) / model.curvature(j), lambda);
                model.advance(j, moved - *t);
                *t = moved;
            }
        }
    };
    breaks(NormLaw::Sweep, L1::default(), Mistake::Sweep(sweep));
}

#[test]
fn single_coordinate_moves_under_a_norm_that_does_not_separate() {
    let sweep = |model: &mut dyn Quadratic, t: &mut [f64], lambda| {
        L1::default().sweep(model, t, lambda);
    };
    breaks(NormLaw::Sweep, L2, Mistake::Sweep(sweep));
}

#[test]
fn a_face_without_walls() {
    breaks(NormLaw::Face, Slope::new(4), Mistake::Face(|face| face.walls = Vectors::default()));
}

#[test]
fn a_face_that_forgets_signs() {
    let unsigned = |face: &mut Face| face.slopes.iter_mut().for_each(|slope| *slope = slope.abs());
    breaks(NormLaw::Face, L1::default(), Mistake::Face(unsigned));
}

#[test]
fn a_fused_norm_that_claims_to_ignore_signs() {
    breaks(NormLaw::Signs, Fused::new(4, 0.5).unwrap(), Mistake::IgnoresSigns);
}

#[test]
fn a_sweep_that_takes_a_block_for_its_diagonal() {
    let sweep = |model: &mut dyn Quadratic, t: &mut [f64], lambda| {
        let (all, mut block) = (Vec::from_iter(0..t.len()), vec![0.0; t.len().pow(2)]);
        if !model.block(&all, &mut block) {
            L1::default().sweep(model, t, lambda);
            return;
        }
        for (j, t) in t.iter_mut().enumerate() {
            let curvature = block[j].abs().max(1e-3);
            let moved = soft(*t - model.slope(j) / curvature, lambda / curvature);
            model.advance(j, moved - *t);
            *t = moved;
        }
    };
    breaks(NormLaw::Sweep, L1::default(), Mistake::Sweep(sweep));
}

#[test]
fn terms_that_forget_the_jumps() {
    breaks(NormLaw::Terms, TotalVariation::anchored(), Mistake::Terms(|p| Vectors::units(0..p)));
}

#[test]
fn a_derivative_of_the_prox_that_is_a_little_off() {
    let shrunk = Mistake::Derivative(|entries| entries.iter_mut().for_each(|x| *x *= 0.98));
    breaks(NormLaw::ProxDerivative, Nuclear::new(3, 2), shrunk);
}
