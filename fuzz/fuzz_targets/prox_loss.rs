//! The laws of all six losses.
#![no_main]

use momfit_fuzz::Input;
use momfit_laws::{Checker, LossCase, Row};
use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Quantile, Squared, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let huber = Huber::new(input.weight() + 1e-3).unwrap();
    let quantile = Quantile::new(input.share().clamp(1e-6, 1.0 - 1e-6)).unwrap();
    let loss =
        input.choose::<&dyn Loss>(&[&Squared, &huber, &Absolute, &quantile, &Logistic, &Hinge]);
    let (step, scale, count) = (input.weight(), input.scale(), input.length(9));
    let rows = input.list(count, |input| {
        let (u, v, y) = (input.number(), input.number(), input.number());
        Row { u, v, y: if loss.target() == Target::Label { y.signum() } else { y } }
    });
    let case = LossCase { rows, step, margin: scale.max(1.0 / scale) };
    Checker::default().check_loss_case(loss, &case).unwrap();
});
