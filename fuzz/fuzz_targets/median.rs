//! The median-of-means primitives, against their definitions.
#![no_main]

use momfit_fuzz::Input;
use momfit_median::{Blocks, mad, quantile, residual_scale};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (n, count, seed, share) = (input.length(60), input.length(60), input.byte(), input.share());
    let (values, weights) = (input.list(n, Input::wild_number), input.weights(n));
    let rows: Vec<usize> = (0..n).filter(|&i| weights[i] > 0.0).collect();
    let blocks = Blocks::weighted(&weights, count, seed.into());
    assert_eq!(blocks.is_ok(), (1..=rows.len()).contains(&count));
    let Ok(mut blocks) = blocks else { return };

    let mut dealt: Vec<usize> = blocks.iter().flatten().copied().collect();
    dealt.sort_unstable();
    assert_eq!(dealt, rows, "the blocks partition the rows of positive weight");
    assert!(blocks.iter().all(|block| block.len().abs_diff(rows.len() / count) <= 1));

    let means = blocks.means(&values).unwrap();
    for (block, mean) in blocks.iter().zip(&means) {
        let total: f64 = block.iter().map(|&i| weights[i]).sum();
        let half: f64 = block.iter().map(|&i| 0.5 * values[i] * (weights[i] / total)).sum();
        let size = block.iter().map(|&i| values[i].abs()).fold(1e-290, f64::max);
        assert!((0.5 * mean - half).abs() <= 1e-12 * size, "the mean {mean} of {block:?}");
    }
    let mut sorted = means.clone();
    sorted.sort_by(f64::total_cmp);
    let middle = sorted[(count - 1) / 2]..=sorted[count / 2];
    assert!(middle.contains(&blocks.median_of_means(&values).unwrap()));
    assert_eq!(means[blocks.median_block(&values).unwrap()], *middle.start());

    let depths = blocks.depth(&values, share, 3).unwrap();
    assert!(depths.iter().zip(&weights).all(|(d, &w)| (0.0..=f64::from(w > 0.0)).contains(d)));
    assert!(depths.iter().any(|&depth| depth > 0.0));

    let cut = quantile(&values, Some(&weights), share).unwrap();
    let share_of = |side: &dyn Fn(f64) -> bool| {
        let part: f64 = rows.iter().filter(|&&i| side(values[i])).map(|&i| weights[i]).sum();
        part / weights.iter().sum::<f64>()
    };
    assert!(cut.is_finite());
    assert!(share_of(&|x| x < cut) <= share + 1e-9 && share_of(&|x| x > cut) <= 1.0 - share + 1e-9);
    assert!(mad(&values, Some(&weights)).unwrap() >= 0.0);
    assert!(residual_scale(&values, Some(&weights), count).unwrap() >= 0.0);
});
