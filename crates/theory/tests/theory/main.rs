//! The complexity tools against closed forms and the known orders.

use std::f64::consts::{E, PI};

use momfit_norm::{Group, L1, L2, Norm, Slope, TotalVariation};
use momfit_theory::{Complexity, Estimate, MonteCarlo, Structure, TheoryError};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FEW: MonteCarlo = MonteCarlo { draws: 24, seed: 1 };
const MANY: MonteCarlo = MonteCarlo { draws: 4000, seed: 1 };

fn width(norm: &dyn Norm, p: usize, rho: f64, r: f64) -> f64 {
    Complexity::gaussian(norm, p, FEW).unwrap().at(rho, r).unwrap().mean
}

#[track_caller]
fn assert_estimates(found: Estimate, exact: f64) {
    assert!((found.mean - exact).abs() < 4.0 * found.standard_error, "{found:?} for {exact}");
    assert!(found.standard_error < 0.02 * exact);
}

#[test]
fn plane_figures_have_the_width_that_their_perimeter_gives() {
    let from_perimeter = |perimeter: f64| perimeter / (8.0 * PI).sqrt();
    let l1 = L1::default();
    let diamond = Complexity::gaussian(&l1, 2, MANY).unwrap();
    assert_estimates(diamond.at(1.0, 1e9).unwrap(), from_perimeter(4.0 * 2f64.sqrt()));
    assert_estimates(diamond.at(f64::INFINITY, 1.0).unwrap(), from_perimeter(2.0 * PI));
    // The unit disc with four caps cut off, each by a chord of half-angle 0.5.
    let cut = diamond.at(2f64.sqrt() * 0.5f64.cos(), 1.0).unwrap();
    assert_estimates(cut, from_perimeter(2.0 * PI - 4.0 + 8.0 * 0.5f64.sin()));
    // A seminorm's ball of radius 0 is its null space, here a segment of length 2.
    let free = TotalVariation::free();
    assert_estimates(
        Complexity::gaussian(&free, 2, MANY).unwrap().at(0.0, 1.0).unwrap(),
        from_perimeter(4.0),
    );
}

#[test]
fn the_supremum_matches_a_search_of_the_boundary() {
    // With one row, every draw is that row or its negative.
    let (row, rho, r) = ([1.0, -0.4], 1.3, 1.0);
    for norm in [&L1::default() as &dyn Norm, &Slope::new(2), &TotalVariation::anchored()] {
        let boundary = (0..400_000).map(|k| {
            let (sin, cos) = (f64::from(k) * PI / 2e5).sin_cos();
            (row[0] * cos + row[1] * sin) * f64::min(r, rho / norm.value(&[cos, sin]))
        });
        let found = Complexity::rademacher(norm, &row, 2, FEW).unwrap().at(rho, r).unwrap();
        assert!((found.mean - boundary.fold(0.0, f64::max)).abs() < 1e-4);
    }
}

#[test]
fn the_cut_l1_ball_has_the_known_order() {
    for p in [16, 256, 4096] {
        for s in [1, 4, 16, 256, 4096].into_iter().filter(|&s| s <= p) {
            let (r, rho) = (0.5, 0.5 * (s as f64).sqrt());
            let order = rho * (E * p as f64 * r * r / (rho * rho)).ln().sqrt();
            let ratio = width(&L1::default(), p, rho, r) / order;
            assert!((0.9..1.4).contains(&ratio), "{ratio} at p = {p}, s = {s}");
        }
    }
}

#[test]
fn measured_errors_follow_the_theorems() {
    let n = 10_000;
    for (p, s) in [(200, 2), (200, 10), (2000, 2), (2000, 40)] {
        let groups = Group::new(&(0..p).map(|j| j / 10).collect::<Vec<_>>());
        let cases: [(&dyn Norm, Structure); 4] = [
            (&L1::default(), Structure::L1 { nonzeros: s }),
            (&Slope::new(p), Structure::Slope { nonzeros: s }),
            (
                &groups.with_weights(vec![1.0; p / 10]).unwrap(),
                Structure::Group { groups: p / 10, active: s },
            ),
            (&TotalVariation::anchored(), Structure::TotalVariation { jumps: s }),
        ];
        for (norm, structure) in cases {
            let rates = structure.rates(n, p, 1).unwrap();
            let complexity = Complexity::gaussian(norm, p, FEW).unwrap();
            let r = complexity.fixed_point(rates.norm_error, (n as f64).sqrt()).unwrap();
            assert!((0.5..2.0).contains(&(r / rates.error)), "{r} for {structure:?}: {rates:?}");
        }
    }
}

#[test]
fn a_fixed_point_solves_its_equation() {
    let norm = Slope::new(50);
    let complexity = Complexity::gaussian(&norm, 50, FEW).unwrap();
    for rho in [1e-6, 0.5, 100.0] {
        let r = complexity.fixed_point(rho, 30.0).unwrap();
        assert!((complexity.at(rho, r).unwrap().mean / (30.0 * r * r) - 1.0).abs() < 1e-4);
    }
    assert_eq!(complexity.fixed_point(0.0, 30.0), Ok(0.0));
    let radii = complexity.sparse_fixed_point(4.0, 30.0).unwrap();
    assert!((complexity.fixed_point(radii.rho, 30.0).unwrap() / radii.r - 1.0).abs() < 1e-4);
}

#[test]
fn an_isotropic_design_has_the_gaussian_width_over_root_n() {
    let (n, p, norm) = (400, 100, L1::default());
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let rows: Vec<f64> = (0..n * p).map(|_| rng.random_range(-1.0..1.0) * 3f64.sqrt()).collect();
    let on = |rows: &[f64]| {
        Complexity::rademacher(&norm, rows, p, FEW).unwrap().at(3.0, 1.0).unwrap().mean
    };
    assert!((on(&rows) * 20.0 / width(&norm, p, 3.0, 1.0) - 1.0).abs() < 0.08);
    let huge: Vec<f64> = rows.iter().map(|x| x * 1e250).collect();
    assert!((on(&huge) / on(&rows) / 1e250 - 1.0).abs() < 1e-6);
}

/// The best subgradient at the truth gains the directional derivative of the norm.
#[test]
fn the_sparsity_ratio_solves_the_sparsity_equation() {
    let p = 4000;
    let mut truth = vec![0.0; p];
    truth[1] = 1.0;
    let cases: [(&dyn Norm, Structure); 3] = [
        (&L1::default(), Structure::L1 { nonzeros: 1 }),
        (&TotalVariation::anchored(), Structure::TotalVariation { jumps: 2 }),
        (
            &momfit_norm::Fused::new(p, 0.5).unwrap(),
            Structure::Fused { nonzeros: 1, jumps: 2, l1_ratio: 0.5 },
        ),
    ];
    for (norm, structure) in cases {
        let ratio = structure.sparsity_ratio(p).unwrap();
        // The worst errors undo the truth, and spread the rest of their norm thinly.
        let gains = (0..200).filter_map(|k| {
            let mut w: Vec<f64> =
                (0..p).map(|j| [1.0, -1.0][j % 2] * 1e-4 * f64::from(k)).collect();
            w[1] = -1.0;
            let moved: Vec<f64> = truth.iter().zip(&w).map(|(t, w)| t + 1e-3 * w).collect();
            let gain = (norm.value(&moved) - norm.value(&truth)) / 1e-3 / norm.value(&w);
            (norm.value(&w) >= ratio * L2.value(&w)).then_some(gain)
        });
        let worst = gains.fold(f64::INFINITY, f64::min);
        assert!((0.8..0.9).contains(&worst), "{worst} for {structure:?}");
    }
}

#[test]
fn lambda_is_the_theorems_until_the_blocks_take_over() {
    let (n, p, s) = (900, 400, 4);
    let cases = [
        (Structure::L1 { nonzeros: s }, (E * 100.0).ln().sqrt()),
        (Structure::Slope { nonzeros: s }, 1.0),
        (Structure::Group { groups: 40, active: s }, (10.0 + 40f64.ln()).sqrt()),
        (Structure::TotalVariation { jumps: s }, 100f64.powf(0.25)),
    ];
    for (structure, times_root_n) in cases {
        assert!((structure.rates(n, p, 1).unwrap().lambda * 30.0 - times_root_n).abs() < 1e-12);
        let blocked = structure.rates(n, p, 225).unwrap();
        assert_eq!((blocked.lambda, blocked.error, blocked.norm_error), (0.25, 0.5, 1.0));
    }
}

#[test]
fn bad_settings_are_refused() {
    let message = |error: Option<TheoryError>| error.unwrap().to_string();
    let rademacher = |rows: &[f64]| Complexity::rademacher(&L2, rows, 2, FEW).err();
    assert_eq!(message(rademacher(&[1.0; 3])), "3 entries do not fill rows of 2 columns");
    assert_eq!(message(rademacher(&[1.0, f64::NAN])), "column 2 of the design has no finite sum");
    assert!(rademacher(&[]).is_some());
    assert!(matches!(Complexity::gaussian(&Slope::new(3), 4, FEW), Err(TheoryError::Norm(_))));
    assert!(Complexity::gaussian(&L2, 3, MonteCarlo { draws: usize::MAX, seed: 0 }).is_err());
    let ball = Complexity::gaussian(&L2, 3, FEW).unwrap();
    assert_eq!(message(ball.at(-1.0, 1.0).err()), "rho must be at least 0, but is -1");
    assert!(ball.at(1.0, f64::NAN).is_err() && ball.fixed_point(1.0, 0.0).is_err());
    let lasso = Structure::L1 { nonzeros: 5 };
    assert_eq!(message(lasso.rates(10, 4, 1).err()), "nonzeros must be from 1 to 4, but is 5");
    assert_eq!(message(lasso.rates(10, 9, 11).err()), "blocks must be from 1 to 10, but is 11");
    assert_eq!(Structure::L2.rates(10, 9, 1), Err(TheoryError::NoTheorem(Structure::L2)));
}
