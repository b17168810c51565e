use momfit_norm::{
    Fused, Group, L1, L2, Norm, NormError, Quadratic, Slope, SparseGroup, TotalVariation,
};

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b.abs();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?}");
}

fn prox<const P: usize>(norm: &dyn Norm, mut v: [f64; P], step: f64) -> [f64; P] {
    norm.prox(&mut v, step);
    v
}

#[test]
fn values() {
    let t = [3.0, -1.0, -4.0];
    let groups = || Group::new(&["b", "a", "b"]);
    let group = 1.0 + 5.0 * 2f64.sqrt();
    let cases: [(&dyn Norm, f64); 10] = [
        (&L1::default(), 8.0),
        (&L1::weighted([2.0, 0.0, 1.0]).unwrap(), 10.0),
        (&L2, 26f64.sqrt()),
        (&Slope::oscar(3, 1.0, 0.5).unwrap(), 8.0 + 0.5 * (3.0 + 4.0 + 4.0)),
        (&groups(), group),
        (&groups().with_weights([7.0, 2.0]).unwrap(), 17.0),
        (&SparseGroup::new(groups(), 0.25).unwrap(), 2.0 + 0.75 * group),
        (&TotalVariation::anchored(), 10.0),
        (&TotalVariation::free(), 7.0),
        (&Fused::new(3, 0.25).unwrap(), 2.0 + 0.75 * 7.0),
    ];
    for (norm, expected) in cases {
        assert_close(&[norm.value(&t)], &[expected]);
    }
}

#[test]
fn slope_weight_sequences() {
    assert_close(Slope::new(2).weights(), &[(2.0 * 1f64.exp()).ln().sqrt(), 1.0]);
    // The normal quantiles at 0.975 and 0.95.
    let weights = [1.959_963_984_540_054, 1.644_853_626_951_472_2];
    assert_close(Slope::benjamini_hochberg(2, 0.1).unwrap().weights(), &weights);
    assert!(Slope::benjamini_hochberg(10_000, 1e-320).unwrap().weights()[0].is_finite());
}

#[test]
fn the_dual_of_anchored_total_variation_sums_from_the_end() {
    assert_eq!(TotalVariation::anchored().dual(&[-1.0, 2.0]), 2.0);
}

#[test]
fn a_group_of_zeros_stays_zero() {
    let norm = Group::new(&[0, 0, 1, 1]).with_weights([1.0, 1.0]).unwrap();
    assert_close(&prox(&norm, [0.0, 0.0, 3.0, 4.0], 1.0), &[0.0, 0.0, 2.4, 3.2]);
}

#[test]
fn a_step_far_beyond_the_entries_leaves_their_mean() {
    assert_close(&prox(&TotalVariation::free(), [1.0, 2.0, 6.0], 1e300), &[3.0; 3]);
    assert_eq!(prox(&TotalVariation::anchored(), [1.0, 2.0, 6.0], 1e300), [0.0; 3]);
}

#[test]
fn entries_whose_sum_overflows() {
    let (v, step) = ([1.6e308, 1.6e308, 1.0e308], 0.2e308);
    assert_close(&prox(&TotalVariation::free(), v, step), &[1.5e308, 1.5e308, 1.2e308]);
    let slope = Slope::weighted([2.0, 1.0, 1.0]).unwrap();
    assert_close(&prox(&slope, v, step), &[1.3e308, 1.3e308, 0.8e308]);
    let shrunk = 1.5e308 - step / 2f64.sqrt();
    assert_close(&prox(&L2, [1.5e308; 2], step), &[shrunk; 2]);
    let group = Group::new(&[0, 0]).with_weights([1.0]).unwrap();
    assert_close(&prox(&group, [1.5e308; 2], step), &[shrunk; 2]);
}

/// Columns that carry nothing, with these slopes.
struct Flat([f64; 2]);

impl Quadratic for Flat {
    fn slope(&self, j: usize) -> f64 {
        self.0[j]
    }

    fn curvature(&self, _: usize) -> f64 {
        0.0
    }

    fn curvature_along(&mut self, _: &[usize], _: &[f64]) -> f64 {
        0.0
    }

    fn advance(&mut self, _: usize, _: f64) {}
}

#[test]
fn a_column_without_curvature_goes_to_zero_unless_it_is_pulled() {
    let sparse_group = SparseGroup::new(Group::new(&[0, 1]), 0.5).unwrap();
    for norm in [&L1::default() as &dyn Norm, &Group::new(&[0, 1]), &sparse_group] {
        let mut t = [5.0, 5.0];
        assert!(norm.sweep(&mut Flat([0.5, -2.0]), &mut t, 1.0));
        assert_eq!(t, [0.0, 5.0]);
    }
}

#[test]
fn faces_have_one_direction_for_each_cluster_or_segment() {
    let t = [0.0, 2.0, 2.0, -2.0, 0.0, 1.0];
    let dimension = |norm: &dyn Norm| norm.face(&t).unwrap().basis.len();
    assert_eq!(dimension(&L1::default()), 4);
    assert_eq!(dimension(&Slope::new(6)), 2);
    assert_eq!(dimension(&Group::new(&[0, 1, 1, 2, 2, 3])), 5);
    assert_eq!(dimension(&TotalVariation::free()), 5);
    assert_eq!(dimension(&TotalVariation::anchored()), 4);
    assert_eq!(dimension(&Fused::new(6, 0.5).unwrap()), 3);
}

#[test]
fn bad_settings_are_refused_with_their_value() {
    let message = |error: Option<NormError>| error.unwrap().to_string();
    assert_eq!(L1::weighted([1.0, -2.0]), Err(NormError::Weight { index: 1, value: -2.0 }));
    assert!(L1::weighted([f64::NAN]).is_err() && Slope::weighted([f64::INFINITY]).is_err());
    assert_eq!(
        message(Slope::weighted([1.0, 2.0]).err()),
        "penalty_weights must not rise for slope, but weight 2 is 2 after 1"
    );
    assert_eq!(
        message(Group::new(&[0, 1]).check(3).err()),
        "groups is for 2 columns, but there are 3"
    );
    assert_eq!(
        Group::new(&[0, 0, 1]).with_weights([1.0; 3]),
        Err(NormError::GroupWeights { groups: 2, weights: 3 })
    );
    assert_eq!(message(Fused::new(2, 1.5).err()), "l1_ratio must be from 0 to 1, but is 1.5");
    assert!(Slope::benjamini_hochberg(2, 1.0).is_err() && Slope::oscar(2, -1.0, 1.0).is_err());
}
