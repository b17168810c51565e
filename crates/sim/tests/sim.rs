//! Generated data against the laws that they are meant to follow.

use momfit_sim::{Base, Corruption, Dataset, Scenario, SimError, Structure, Task};

fn scenario(name: &str) -> Scenario {
    Scenario { n: 4000, p: 40, s: 6, ..name.parse().unwrap() }
}

fn generate(name: &str) -> Dataset {
    scenario(name).generate(0).unwrap()
}

fn residuals(data: &Dataset) -> Vec<f64> {
    data.y.iter().zip(data.predict(&data.truth, data.intercept)).map(|(y, u)| y - u).collect()
}

fn share(values: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    values.iter().filter(|&&value| test(value)).count() as f64 / values.len() as f64
}

#[test]
fn tails_match_the_tables() {
    // The two-sided 10% points of the Gaussian, Student(2) and Cauchy laws.
    let (gauss, t2, cauchy) = (1.645, 2.920, 6.314);
    for (name, cell, noise) in [
        ("gauss", gauss, gauss),
        ("t2noise", gauss, t2),
        ("cauchy", gauss, cauchy),
        ("t2design", t2, gauss),
        ("t2", t2, t2),
        ("ar", gauss, gauss),
        ("imbalanced", gauss, gauss),
    ] {
        let data = generate(name);
        assert!((share(&data.x, |x| x.abs() > cell) - 0.1).abs() < 0.005, "{name}");
        assert!((share(&residuals(&data), |r| r.abs() > noise) - 0.1).abs() < 0.015, "{name}");
    }
}

#[test]
fn special_bases_have_their_feature() {
    let ar = generate("ar");
    let product: f64 = ar.x.iter().zip(&ar.x[ar.n..]).map(|(a, b)| a * b).sum();
    assert!((product / (ar.x.len() - ar.n) as f64 - 0.7).abs() < 0.02);

    let rare = generate("rare");
    let indicator = |column: &&[f64]| (share(column, |x| x == 1.0) - 0.04).abs() < 0.015;
    assert_eq!(rare.x.chunks(rare.n).filter(indicator).count(), 3);
    assert_eq!(rare.truth.iter().filter(|t| t.abs() >= 7.5).count(), 3);

    let labels = Scenario { task: Task::Classification, ..scenario("imbalanced") };
    assert_eq!(share(&labels.generate(0).unwrap().y, |y| y == 1.0), 0.05);
}

#[test]
fn truths_have_their_structure() {
    let with = |structure| Scenario { structure, n: 1, ..Scenario::default() }.generate(3).unwrap();
    assert_eq!(with(Structure::Sparse).truth.iter().filter(|&&t| t != 0.0).count(), 30);
    assert_eq!(with(Structure::Steps).truth.windows(2).filter(|t| t[0] != t[1]).count(), 8);
    let data = with(Structure::Group);
    let mut active: Vec<_> =
        (0..data.p).filter(|&j| data.truth[j] != 0.0).map(|j| data.groups[j]).collect();
    active.dedup();
    assert_eq!(active.len(), 5);
}

#[test]
fn corruption_spoils_its_rows_and_no_others() {
    let clean = generate("gauss");
    for kind in Corruption::ALL {
        let data = generate(&format!("gauss+{kind}10"));
        let untouched = Dataset { corrupted: data.corrupted.clone(), ..clean.clone() }.clean();
        assert_eq!((data.clean(), untouched.n), (untouched, 3600));
        let spoiled: Vec<_> = residuals(&data)
            .into_iter()
            .zip(&data.corrupted)
            .filter(|r| *r.1)
            .map(|r| r.0)
            .collect();
        assert!(share(&spoiled, |r| r.abs() > 2.0) > 0.5, "{kind}");
    }
}

#[test]
fn a_holdout_has_the_same_truth_and_new_rows() {
    let (data, holdout) = (generate("rare+spike5"), scenario("rare+spike5").holdout(0, 9).unwrap());
    assert_eq!(holdout.truth, data.truth);
    assert_ne!(holdout.x[0], data.x[0]);
    assert_eq!(holdout.corrupted, [false; 9]);
}

#[test]
fn errors_of_worked_examples() {
    let data = Dataset { truth: vec![3.0, 4.0], ..generate("gauss") };
    assert_eq!(data.error(&[0.0, 0.0]), 5.0);
    assert_eq!(data.direction_error(&[6.0, 8.0]), 0.0);
    assert_eq!(data.direction_error(&[0.0, 0.0]), 2f64.sqrt());
}

#[test]
fn names_round_trip_and_bad_ones_are_refused() {
    for name in ["gauss", "t2+spike10", "ar+cell0.3"] {
        assert_eq!(name.parse::<Scenario>().unwrap().to_string(), name);
    }
    assert_eq!("ar+cell0.3".parse::<Scenario>().unwrap().outliers(), 3);
    assert!(matches!("normal".parse::<Scenario>(), Err(SimError::Unknown { .. })));
    assert_eq!("t2+spike".parse::<Scenario>(), Err(SimError::NoPercent("spike".into())));
    assert!(matches!(scenario("t2+flip101").generate(0), Err(SimError::Range { .. })));
    assert!(Scenario { n: usize::MAX, ..Scenario::default() }.generate(0).is_err());
}

#[test]
fn one_cell_is_enough() {
    for (&base, &kind) in Base::ALL.iter().zip(Corruption::ALL.iter().cycle()) {
        for &structure in Structure::ALL {
            let corruption = Some((kind, 100.0));
            let tiny = Scenario { base, corruption, structure, n: 1, p: 1, s: 1, ..scenario("t2") };
            assert!(tiny.generate(0).unwrap().y[0].is_finite());
        }
    }
}
