//! `momfit simulate` and `momfit reproduce`.

use serde_json::Value;

use crate::{Folder, assert_near};

#[test]
fn a_fit_recovers_what_was_simulated() {
    let folder = Folder::new("simulate");
    folder.succeed("simulate gauss+shift5 -n 300 -p 8 --seed 3 --out data.csv");
    let truth: Value = serde_json::from_str(&folder.read("data.truth.json")).unwrap();
    let fit = folder.json("fit data.csv --target y --method tournament");
    for (name, coefficient) in truth["coefficients"].as_object().unwrap() {
        assert_near(&fit["coefficients"][name], coefficient.as_f64().unwrap(), 0.3);
    }
    let [spoilt, flagged] = [&truth, &fit].map(|json| json["outlier_rows"].as_array().unwrap());
    assert!(spoilt.len() == 15 && spoilt.iter().all(|row| flagged.contains(row)));
    assert_eq!(
        folder.succeed("simulate gauss+shift5 -n 300 -p 8 --seed 3").out,
        folder.read("data.csv")
    );
}

#[test]
fn a_bad_scenario_is_named() {
    let folder = Folder::new("simulate-errors");
    folder.assert_fails("simulate normal", 2, "choose from gauss");
    folder.assert_fails("simulate t2+spike200", 2, "from 0 to 100");
    folder.assert_fails("simulate -p 5 -s 6", 2, "from 1 to 5");
}

#[test]
fn a_small_study_shows_outliers_ruining_the_baseline_alone() {
    let folder = Folder::new("reproduce");
    folder.succeed("reproduce -n 200 -p 12 --iterations 300 --out study");
    for name in ["logistic", "huber"] {
        for framework in 1..=4 {
            assert!(folder.read(&format!("study/{name}-{framework}.svg")).contains("Algorithm 2"));
        }
    }
    let numbers = folder.read("study/numbers.csv");
    let error = |method: &str| -> f64 {
        let start = format!("huber,4,10,{method},,");
        numbers.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    };
    for method in ["Algorithm 1 (MOM)", "mom", "auto"] {
        assert!(error(method) < 0.6 * error("Algorithm 2 (ERM)"), "{method}");
    }
}
