use momfit_median::{
    Blocks, MedianError, blocks_for_confidence, blocks_for_outliers, median_of_means,
    outliers_survived,
};
use proptest::collection::vec;
use proptest::prelude::*;
use rand_distr::StudentT;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn blocks_partition_the_rows_in_use(mut used in vec(any::<bool>(), 1..60), seed: u64) {
        used[0] = true;
        let weights: Vec<_> = used.iter().map(|&used| f64::from(used)).collect();
        let expected: Vec<_> = (0..used.len()).filter(|&row| used[row]).collect();
        let count = 1 + seed as usize % expected.len();
        let blocks = Blocks::weighted(&weights, count, seed).unwrap();
        for (block, rows) in blocks.iter().enumerate() {
            prop_assert_eq!(rows, blocks.rows(block));
            prop_assert!(rows.len() - expected.len() / count <= 1);
        }
        let mut rows: Vec<_> = blocks.iter().flatten().copied().collect();
        rows.sort_unstable();
        prop_assert_eq!((blocks.iter().count(), rows), (count, expected));
    }

    #[test]
    fn enough_blocks_survive_any_outliers(
        mut values in vec(-1.0..1.0, 50..100),
        bad in vec(prop_oneof![Just(f64::INFINITY), Just(f64::MIN), -1e300..1e300], 0..20),
        seed: u64,
    ) {
        values[..bad.len()].copy_from_slice(&bad);
        let count = blocks_for_outliers(bad.len());
        prop_assert_eq!(outliers_survived(count), bad.len());
        prop_assert!(median_of_means(&values, count, seed).unwrap().abs() <= 1.0);
    }
}

#[test]
fn one_block_is_the_mean_and_one_row_a_block_is_the_median() {
    let values = [9.0, 1.0, 4.0, 2.0];
    assert_eq!(median_of_means(&values, 1, 0), Ok(4.0));
    assert_eq!(median_of_means(&values, 4, 0), Ok(3.0));
    let blocks = Blocks::new(4, 4, 0).unwrap();
    assert_eq!(blocks.rows(blocks.median_block(&values).unwrap()), [3]);
    assert_eq!(median_of_means(&[1.5e308; 4], 1, 0), Ok(1.5e308));
}

#[test]
fn depth_marks_the_central_blocks_and_their_ties() {
    let mut blocks = Blocks::new(5, 5, 0).unwrap();
    let values = [5.0, 1.0, 3.0, 2.0, 4.0];
    assert_eq!(blocks.depth(&values, 0.0, 3).unwrap(), [0.0, 0.0, 1.0, 0.0, 0.0]);
    assert_eq!(blocks.depth(&values, 0.6, 3).unwrap(), [0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_eq!(blocks.depth(&[7.0; 5], 0.0, 3).unwrap(), [1.0; 5]);
}

#[test]
fn gross_values_have_no_depth_at_the_fewest_blocks_that_survive_them() {
    for outliers in 1..30 {
        let mut values = crate::draw(StudentT::new(5.0).unwrap(), 300, 0);
        values[..outliers].fill(1e9);
        let mut blocks = Blocks::new(300, blocks_for_outliers(outliers), 0).unwrap();
        let depth = blocks.depth(&values, 0.5, 20).unwrap();
        assert_eq!(depth[..outliers], vec![0.0; outliers]);
    }
}

#[test]
fn a_seed_repeats_its_partitions() {
    let first = |seed| Blocks::new(100, 7, seed).unwrap().rows(0).to_vec();
    assert_eq!(first(1), first(1));
    assert_ne!(first(1), first(2));
}

#[test]
fn the_confidence_bound_holds_under_heavy_tails() {
    let (rows, count, sigma) = (500, blocks_for_confidence(0.99).unwrap(), 5f64.sqrt());
    let bound = 2.0 * sigma * (count as f64 / rows as f64).sqrt();
    let misses = (0..300).filter(|&seed| {
        let values = crate::draw(StudentT::new(2.5).unwrap(), rows, seed);
        median_of_means(&values, count, seed).unwrap().abs() > bound
    });
    assert!(misses.count() <= 3);
}

#[test]
fn impossible_counts_are_refused() {
    for blocks in [0, 4] {
        let error = Blocks::new(3, blocks, 0).unwrap_err();
        assert_eq!(error, MedianError::BlockCount { blocks, rows: 3 });
    }
    assert!(blocks_for_confidence(1.0).is_err());
}
