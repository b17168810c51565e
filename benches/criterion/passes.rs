//! Time in passes over the data, which compares across machines better than seconds do.

use std::hint::black_box;
use std::time::Instant;

use criterion::Throughput;
use criterion::measurement::{Measurement, ValueFormatter};
use momfit::Design;

/// A clock whose unit is the time of one product `X'r`.
pub struct Passes {
    seconds: f64,
}

impl Passes {
    /// Takes the best of many products, so that noise can only count against a solver.
    pub fn over(design: &dyn Design) -> Self {
        let (residuals, mut out) = (vec![1.0; design.nrows()], vec![0.0; design.ncols()]);
        let pass = |_| {
            let start = Instant::now();
            design.correlate(black_box(&residuals), black_box(&mut out));
            start.elapsed().as_secs_f64()
        };
        Self { seconds: (0..1000).map(pass).fold(f64::INFINITY, f64::min) }
    }
}

impl Measurement for Passes {
    type Intermediate = Instant;
    type Value = f64;

    fn start(&self) -> Instant {
        Instant::now()
    }

    fn end(&self, start: Instant) -> f64 {
        start.elapsed().as_secs_f64() / self.seconds
    }

    fn add(&self, a: &f64, b: &f64) -> f64 {
        a + b
    }

    fn zero(&self) -> f64 {
        0.0
    }

    fn to_f64(&self, passes: &f64) -> f64 {
        *passes
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self
    }
}

impl ValueFormatter for Passes {
    fn scale_values(&self, _: f64, _: &mut [f64]) -> &'static str {
        "passes"
    }

    fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str {
        "passes"
    }

    fn scale_for_machines(&self, _: &mut [f64]) -> &'static str {
        "passes"
    }
}
