use momfit::tournament::Origin;
use momfit::{Data, Fitter, LossKind, Method, Penalty, Predictor, Settings};

use crate::{clean_error, design, fit, generate, settings};

#[test]
fn under_squared_loss_it_survives_outliers_and_accounts_for_its_winner() {
    let data = generate("t2noise+lever5");
    for (penalty, levels) in [(Penalty::L1, 6), (Penalty::Slope, 6), (Penalty::Fused, 1)] {
        let settings =
            Settings { loss: LossKind::Squared, penalty, ..settings(Method::Tournament) };
        let fit = fit(&data.x, &data.y, &settings);
        let ratio = data.error(&fit.predictor.coefficients) / clean_error(&data);
        assert!(ratio < 1.6, "{penalty}: {ratio}");

        let record = fit.tournament.unwrap();
        assert_eq!(record.rounds.len(), levels);
        // The bulk of Student(2) noise has the scale 1.1.
        assert!((0.8..1.8).contains(&record.noise_scale), "{}", record.noise_scale);
        for round in &record.rounds {
            assert_eq!(round.players.len(), round.survivors.len() + round.eliminations.len());
            assert_eq!(round.survivors.len(), round.champions.len() + round.home_defeats.len());
        }
        assert!(record.to_string().contains(&format!("Player #{} ", record.winner + 1)));
    }
}

#[test]
fn it_chooses_the_candidate_that_fits_the_clean_rows() {
    let data = generate("t2noise+lever10");
    let plain = Settings { loss: LossKind::Squared, ..settings(Method::Erm) };
    let scaled = |factor: f64| Predictor {
        intercept: 0.0,
        coefficients: data.truth.iter().map(|t| factor * t).collect(),
    };
    // The first has by far the lowest mean loss on these rows.
    let spoiled = fit(&data.x, &data.y, &plain).predictor;
    let candidates = [spoiled, scaled(0.0), scaled(0.5), scaled(1.0), scaled(1.6), scaled(1e300)];
    let design = design(&data.x, data.n);
    let choose = |candidates| Fitter::new(&plain).choose(Data::new(&design, &data.y), candidates);
    let record = choose(&candidates).unwrap();
    assert_eq!((record.winner, record.players[3].origin), (3, Origin::Entered));

    assert!(choose(&[]).unwrap_err().to_string().contains("at least 1"));
    let short = [Predictor { intercept: 0.0, coefficients: vec![1.0] }];
    assert!(choose(&short).unwrap_err().to_string().contains("expected 20"));
    let nan = [scaled(f64::NAN)];
    assert!(choose(&nan).unwrap_err().to_string().contains("NaN"));
}
