//! Inputs on which tools of this kind are known to crash, hang or be silently wrong.

mod classes;
mod columns;
mod rows;
mod settings;
mod targets;

use momfit::Method;

const ROBUST: [Method; 4] = [Method::Auto, Method::Mom, Method::MomGda, Method::Tournament];

fn counting(n: usize) -> Vec<f64> {
    (1..=n).map(|i| i as f64).collect()
}
