//! Inputs long enough to reach the bucket sort and both taut strings.

use momfit_norm::{Norm, Slope, TotalVariation};

fn signals(p: usize) -> Vec<Vec<f64>> {
    let noise = |j: f64| ((j * j).sin() * 1e4).fract();
    let shapes: [&dyn Fn(f64) -> f64; 7] = [
        &noise,
        &|j| (4.0 * noise(j)).round(),
        &|j| 1.0 + 1e-13 * noise(j) + f64::from(j == 7.0),
        &|j| noise(j).signum() * (40.0 * noise(j + 0.5) - 40.0).exp(),
        &|j| (j / 900.0).floor() + noise(j),
        // Smooth signals, on which looking ahead from each bend would take quadratic time.
        &|j| (3.0 * j / p as f64).sin(),
        &|j| if j < 50.0 { noise(j) } else { j / p as f64 },
    ];
    shapes.iter().map(|shape| (0..p).map(|j| shape(j as f64)).collect()).collect()
}

/// The sorted-L1 prox by a comparison sort, and the slopes of a concave majorant.
fn slope_prox(v: &[f64], weights: &[f64], step: f64) -> Vec<f64> {
    let mut order: Vec<usize> = (0..v.len()).collect();
    order.sort_by(|&a, &b| v[b].abs().total_cmp(&v[a].abs()));
    let mut sums = vec![0.0];
    for (k, &j) in order.iter().enumerate() {
        sums.push(sums[k] + v[j].abs() - step * weights[k]);
    }
    let mean = |a: usize, b: usize| (sums[b] - sums[a]) / (b - a) as f64;
    let mut corners = vec![0];
    for k in 1..sums.len() {
        while matches!(corners[..], [.., a, b] if mean(a, b) <= mean(b, k)) {
            corners.pop();
        }
        corners.push(k);
    }
    let mut x = vec![0.0; v.len()];
    for ends in corners.windows(2) {
        for &j in &order[ends[0]..ends[1]] {
            x[j] = mean(ends[0], ends[1]).max(0.0).copysign(v[j]);
        }
    }
    x
}

#[test]
fn the_slope_prox_matches_a_plain_one() {
    for p in [25, 700, 40_000] {
        let norm = Slope::new(p);
        for v in signals(p) {
            for step in [1e-20, 0.05, 0.6] {
                let mut x = v.clone();
                norm.prox(&mut x, step);
                let expected = slope_prox(&v, norm.weights(), step);
                assert!(x.iter().zip(expected).all(|(x, expected)| (x - expected).abs() < 1e-9));
            }
        }
    }
}

/// The suffix sums of `v - x` keep within the step, and reach it, with its sign, at every jump.
#[test]
fn the_total_variation_prox_is_certified() {
    for (norm, is_anchored) in [(TotalVariation::free(), false), (TotalVariation::anchored(), true)]
    {
        for v in [130, 200_000].into_iter().flat_map(signals) {
            for step in [0.01, 1.0, 3000.0] {
                let mut x = v.clone();
                norm.prox(&mut x, step);
                let (mut suffix, slack) = (0.0, 1e-6);
                for j in (0..v.len()).rev() {
                    suffix += v[j] - x[j];
                    let jump = x[j] - if j == 0 { 0.0 } else { x[j - 1] };
                    let bound = if j > 0 || is_anchored { step } else { 0.0 };
                    assert!(suffix.abs() <= bound + slack);
                    assert!(jump.abs() < 1e-11 || (suffix - bound.copysign(jump)).abs() <= slack);
                }
            }
        }
    }
}
