//! Settings that cannot be met, threads and cancellation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use momfit::LossKind::{Huber, Logistic};
use momfit::{Error, Fitter, LossKind, Method, Penalty, Progress, SettingError, Settings, Status};

use crate::support::*;

#[test]
fn an_unreachable_tolerance_ends_with_the_gap_reached() {
    for &method in Method::ALL {
        let settings =
            Settings { tolerance: 1e-16, max_iterations: Some(usize::MAX), ..by(method, Huber) };
        let fit = Table::gaussian(50, 6, 0).fit(&settings);
        assert_eq!(fit.dual_gap.is_none(), method == Method::MomGda);
        assert!(fit.dual_gap.is_none_or(|gap| gap < 1e-10 * fit.objective), "{method}");
        assert_ne!(fit.status, Status::IterationLimit, "{method}");
    }
}

#[test]
fn threads_change_no_bit() {
    for loss in [Huber, Logistic] {
        let table =
            Table::of(&scenario("t2+spike10", (120, 40, 5)).generate(0).unwrap()).for_loss(loss);
        for &method in Method::ALL {
            let on = |threads| table.fit(&Settings { threads: Some(threads), ..by(method, loss) });
            let one = on(1);
            assert!(one == on(2) && one == on(8), "{method} {loss}");
        }
    }
}

#[test]
fn an_observer_cancels_at_any_point() {
    let table = Table::gaussian(60, 6, 0);
    for &method in Method::ALL {
        for patience in [0, 3, 40] {
            let calls = AtomicUsize::new(0);
            let observer = |_: &Progress<'_>| match calls.fetch_add(1, Ordering::Relaxed) < patience
            {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let fit =
                Fitter::new(&by(method, Huber)).observer(&observer).fit(table.data(&table.dense()));
            assert_eq!(fit.unwrap_err(), Error::Cancelled, "{method}");
            assert_eq!(calls.into_inner(), patience + 1, "{method} went on");
        }
    }
}

#[test]
fn impossible_settings_are_named() {
    let refusal = |settings: Settings| match Table::gaussian(10, 4, 0).try_fit(&settings) {
        Err(Error::Setting(error)) => error,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        refusal(Settings { blocks: Some(11), ..auto() }),
        SettingError::Blocks { blocks: 11, rows: 10 }
    );
    let rising = Some(vec![1.0, 2.0, 3.0, 4.0]);
    for (settings, words) in [
        (Settings { blocks: Some(0), ..auto() }, "blocks must be from 1"),
        (Settings { lambda: Some(f64::NAN), ..auto() }, "lambda must be"),
        (Settings { quantile: 1.0, ..auto() }, "quantile must be above 0 and below 1, but is 1"),
        (Settings { penalty: Penalty::Group, ..auto() }, "needs groups"),
        (
            Settings { penalty: Penalty::Group, groups: Some(vec![0, 1]), ..auto() },
            "groups is for 2",
        ),
        (Settings { penalty: Penalty::Slope, penalty_weights: rising, ..auto() }, "weights"),
    ] {
        let message = refusal(settings).to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!("hubert".parse::<LossKind>().unwrap_err().to_string().contains("huber, squared"));
}
