use momfit_laws::{Checker, Required};
use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Quantile, Squared};
use momfit_norm::{Fused, Group, L1, L2, Norm, Nuclear, Slope, SparseGroup, TotalVariation};

const LENGTHS: [usize; 6] = [0, 1, 2, 3, 7, 30];

fn checker(cases: u32) -> Checker {
    Checker { cases, largest: 1e290, ..Checker::default() }
}

/// Checks a family whose members each take one length.
fn check_family<N: Norm>(build: impl Fn(usize) -> N) {
    for p in LENGTHS {
        checker(if p < 2 { 16 } else { 96 }).check_norm(&build(p)).unwrap();
    }
}

/// Uneven weights, of which the second of every four is 0.
fn weights(count: usize) -> Vec<f64> {
    (0..count).map(|j| [0.5, 0.0, 3.0, 0.01][j % 4]).collect()
}

/// Scattered groups of uneven sizes.
fn groups(p: usize) -> Group {
    Group::new(&(0..p).map(|j| j * j % 7).collect::<Vec<_>>())
}

fn weighted_groups(p: usize) -> Group {
    groups(p).with_weights(weights(groups(p).groups().len())).unwrap()
}

#[test]
fn l1() {
    checker(256).check_norm(&L1::default()).unwrap();
    check_family(|p| L1::weighted(weights(p)).unwrap());
    check_family(|p| L1::weighted(vec![0.0; p]).unwrap());
}

#[test]
fn l2() {
    checker(256).check_norm(&L2).unwrap();
}

#[test]
fn slope() {
    check_family(Slope::new);
    check_family(|p| Slope::benjamini_hochberg(p, 0.1).unwrap());
    check_family(|p| Slope::oscar(p, 0.0, 0.5).unwrap());
    check_family(|p| {
        Slope::weighted((0..p).map(|j| f64::from(j < 2)).collect::<Vec<_>>()).unwrap()
    });
    check_family(|p| Slope::weighted(vec![0.0; p]).unwrap());
    checker(16).check_norm(&Slope::new(300)).unwrap();
}

#[test]
fn group() {
    check_family(groups);
    check_family(weighted_groups);
}

#[test]
fn sparse_group() {
    for l1_ratio in [0.0, 0.3, 1.0] {
        check_family(|p| SparseGroup::new(weighted_groups(p), l1_ratio).unwrap());
    }
}

#[test]
fn total_variation() {
    checker(1024).check_norm(&TotalVariation::anchored()).unwrap();
    checker(1024).check_norm(&TotalVariation::free()).unwrap();
}

#[test]
fn fused() {
    for l1_ratio in [0.0, 0.01, 0.5, 1.0] {
        check_family(|p| Fused::new(p, l1_ratio).unwrap());
    }
}

#[test]
fn nuclear() {
    for (rows, columns) in [(0, 3), (1, 1), (1, 4), (3, 1), (2, 2), (3, 5), (6, 4)] {
        checker(64).check_norm(&Nuclear::new(rows, columns)).unwrap();
    }
    // A larger matrix is decomposed in another way.
    checker(4).check_norm(&Nuclear::new(13, 14)).unwrap();
}

#[test]
fn losses() {
    let losses: [&dyn Loss; 9] = [
        &Squared,
        &Huber::new(1.0).unwrap(),
        &Huber::new(1e-4).unwrap(),
        &Huber::new(1e4).unwrap(),
        &Absolute,
        &Quantile::new(0.9).unwrap(),
        &Quantile::new(1e-3).unwrap(),
        &Logistic,
        &Hinge,
    ];
    for loss in losses {
        checker(128).check_loss(loss).unwrap();
    }
}

/// The last prox of its search is then so small that rounding hides what it adds.
#[test]
fn the_default_dual_tells_apart_sums_that_nearly_tie() {
    for (lead, run) in [(1.35e-8, 26), (3e-9, 40), (7e-8, 90), (2e-10, 60)] {
        let mut g = vec![-0.91; run];
        g.splice(0..0, [0.0, -1e-15, -lead]);
        g.extend([-7e-9; 14].into_iter().chain([-4.0]).chain([0.0; 30]));
        // With one sign throughout, the largest suffix sum is the total.
        let total: f64 = g.iter().map(|g: &f64| g.abs()).sum();
        let found = Required::<&dyn Norm>(&TotalVariation::anchored()).dual(&g);
        assert!((found - total).abs() <= 1e-11 * total, "{found} is not {total}");
    }
}
