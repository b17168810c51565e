//! What `fit` finds, and what it refuses.

use momfit::faer::MatRef;
use momfit::{Data, Dense, Fitter, Method, Settings};
use serde_json::{Value, json};

use crate::{Folder, SPOILT_LINES, assert_near, noise};

/// Options under which a fit is the plain optimum.
const PLAIN: &str = "--method erm --no-standardize --tolerance 1e-12";

/// The examples were drawn from these coefficients.
fn assert_finds_the_houses(answer: &Value) {
    for (name, truth) in [
        ("area", 2.5),
        ("age", -0.8),
        ("station_km", -12.0),
        ("district=centre", 60.0),
        ("garden=yes", 25.0),
    ] {
        assert_near(&answer["coefficients"][name], truth, 0.15 * f64::abs(truth));
    }
    assert_eq!(answer["converged"], true);
}

#[test]
fn the_example_gives_its_truth_on_one_screen() {
    let folder = Folder::new("example");
    let answer = folder.json("fit houses.csv --target price");
    assert_finds_the_houses(&answer);
    let lines = answer["outlier_lines"].as_array().unwrap();
    assert!(
        SPOILT_LINES.iter().all(|line| lines.contains(&json!(line))) && lines.len() <= 15,
        "{lines:?}"
    );
    assert_eq!(folder.json("fit - --target price < houses.csv"), answer);

    for method in Method::ALL {
        let summary =
            folder.succeed(&format!("fit houses.csv --target price --method {method}")).out;
        assert!(
            summary.lines().count() <= 24 && summary.lines().all(|line| line.chars().count() <= 80)
        );
        assert!(
            ["district=centre", "Held-out error", "lambda", "Converged", "line"]
                .iter()
                .all(|word| summary.contains(word)),
            "{summary}"
        );
    }
}

#[test]
fn the_tutorial_leads_from_the_messy_file_to_the_same_truth() {
    let folder = Folder::new("tutorial");
    folder.assert_fails("fit houses-messy.csv --target prize", 2, "did you mean \"price\"?");
    folder.assert_fails(
        "fit houses-messy.csv --target price",
        3,
        "line 61, column \"area\": \"l49,5\"",
    );
    folder.write("sales.csv", folder.read("houses-messy.csv").replace("l49,5", "49,5"));
    folder.assert_fails("fit sales.csv --target price", 3, "--fill-missing");
    assert_finds_the_houses(&folder.json("fit sales.csv --target price --fill-missing"));
}

#[test]
fn the_command_and_the_library_agree_to_the_bit() {
    let folder = Folder::new("agree");
    let x: Vec<f64> = (0..180).map(|k| noise(k / 3, k % 3)).collect();
    let y: Vec<f64> = (0..60).map(|i| 2.0 * x[3 * i] + 0.1 * noise(i, 9)).collect();
    folder.generate("d.csv", "a,b,c,y", 60, |i| {
        format!("{},{},{},{}", x[3 * i], x[3 * i + 1], x[3 * i + 2], y[i])
    });
    for &method in Method::ALL {
        let design = Dense::new(MatRef::from_row_major_slice(&x, 60, 3));
        let fit = Fitter::new(&Settings { method, seed: 5, ..Settings::default() })
            .fit(Data::new(&design, &y))
            .unwrap();
        let answer = folder.json(&format!("fit d.csv --target y --seed 5 --method {method}"));
        let [a, b, c] = fit.predictor.coefficients[..] else { panic!("three columns") };
        assert_eq!(answer["coefficients"], json!({"a": a, "b": b, "c": c}), "{method}");
    }
}

#[test]
fn outliers_are_numbered_among_the_data_rows_of_the_file() {
    let folder = Folder::new("numbered");
    folder.generate("d.csv", "A title\n\nx,y", 13, |i| match i {
        0 => ",7".into(),
        6 => "6,500".into(),
        _ => format!("{i},{}", 3 * i - 1),
    });
    let answer = folder.json("fit d.csv --target y");
    assert_near(&answer["coefficients"]["x"], 3.0, 1e-3);
    assert_eq!(
        [&answer["outlier_rows"], &answer["outlier_lines"], &answer["left_out_rows"]],
        [&json!([7]), &json!([10]), &json!([1])]
    );
}

#[test]
fn words_select_classification_with_sorted_classes() {
    let folder = Folder::new("labels");
    for (first, rest, sign) in [("a", "b", 1.0), ("b", "a", -1.0)] {
        folder.generate("d.csv", "x,y", 12, |i| {
            format!("{},{}", noise(i, 0), if i < 3 { first } else { rest })
        });
        let answer = folder.json(&format!("fit d.csv --target y --lambda 10 {PLAIN}"));
        assert_eq!([&answer["classes"], &answer["loss"]], [&json!(["a", "b"]), &json!("logistic")]);
        assert_near(&answer["intercept"], sign * 3f64.ln(), 1e-5);
    }
    folder.generate("one.csv", "x,y", 50, |i| format!("{i},{}", if i == 7 { "yes" } else { "no" }));
    folder.assert_fails("fit one.csv --target y", 3, "1 of class yes");
    folder.assert_fails(
        "fit one.csv --target y --loss squared",
        3,
        "\"no\" is not a finite number",
    );
}

#[test]
fn weights_repeat_rows_or_remove_them() {
    let folder = Folder::new("weights");
    let row = |i: usize| format!("{},{}", noise(i, 0), noise(i, 0) + noise(i, 1));
    folder.generate("weighted.csv", "x,y,w", 30, |i| format!("{},{}", row(i), i % 3));
    folder.generate("repeated.csv", "x,y", 30, |i| (row(i) + "\n").repeat(i % 3));
    let options = format!("--target y --loss squared --lambda 0.01 {PLAIN}");
    let repeated = folder.json(&format!("fit repeated.csv {options}"));
    let weighted = folder.json(&format!("fit weighted.csv --weights w {options}"));
    assert_near(
        &weighted["coefficients"]["x"],
        repeated["coefficients"]["x"].as_f64().unwrap(),
        1e-6,
    );
    folder.assert_fails("fit weighted.csv --target w --weights x", 3, "is negative");
}

#[test]
fn groups_and_unpenalized_columns_go_by_name() {
    let folder = Folder::new("groups");
    let options = "fit houses.csv --target price --lambda 1e6 --method erm";
    let kept = |more: &str| {
        let answer = folder.json(&format!("{options} {more}"));
        let coefficients = answer["coefficients"].as_object().unwrap();
        let mut names: Vec<_> =
            coefficients.keys().filter(|name| coefficients[*name] != 0.0).cloned().collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(kept("--unpenalized age,garden"), "age garden=yes");
    assert_eq!(
        kept("--penalty group --unpenalized district"),
        "district=centre district=harbour district=south"
    );
    assert_eq!(kept("--group age,rooms --penalty-weights 0,1,1,1,1,1,1,1"), "age rooms");
    assert_eq!(kept("--groups b,a,b,b,b,b,b,a,b --penalty-weights 0,1"), "photos rooms");
    folder.assert_fails(
        &format!("{options} --group age,rooms --unpenalized age"),
        2,
        "rest of its group",
    );
    folder.assert_fails(&format!("{options} --groups a,b"), 2, "each of the 9 predictors");
}

#[test]
fn folds_from_a_column_hold_its_groups_out_whole() {
    let folder = Folder::new("folds");
    // The slope changes sign with the site, so one site says the opposite of the other.
    folder.generate("d.csv", "x,site,y", 80, |i| {
        format!("{},{},{}", noise(i, 0), i / 60, noise(i, 0) * if i < 60 { 1.0 } else { -1.0 })
    });
    let slope = |options| {
        let answer =
            folder.json(&format!("fit d.csv --target y --method erm --loss squared {options}"));
        answer["coefficients"]["x"].as_f64().unwrap()
    };
    assert!(slope("--fold-column site").abs() < 0.1 && slope("--drop site") > 0.3);
}

#[test]
fn every_setting_of_the_library_has_a_flag() {
    let help = Folder::new("flags").succeed("fit --help").out;
    for setting in serde_json::to_value(Settings::default()).unwrap().as_object().unwrap().keys() {
        let flag = setting.replace('_', "-");
        assert!(
            help.contains(&format!("--{flag}")) || help.contains(&format!("--no-{flag}")),
            "{flag}"
        );
    }
}

#[test]
fn sparse_and_dense_files_give_one_fit() {
    let folder = Folder::new("sparse");
    let y = |i: usize| noise(i, 0) * (i % 4) as f64 + 0.1 * noise(i, 1);
    folder.generate("d.svm", "# sparse", 40, |i| format!("{} {}:{}", y(i), 1 + i % 4, noise(i, 0)));
    folder.generate("d.csv", "", 40, |i| {
        format!("{}{},{}{}", "0,".repeat(i % 4), noise(i, 0), "0,".repeat(3 - i % 4), y(i))
    });
    let sparse = folder.json(&format!("fit d.svm --lambda 0.01 {PLAIN} --delta 1"));
    let dense =
        folder.json(&format!("fit d.csv --no-header --target 5 --lambda 0.01 {PLAIN} --delta 1"));
    for name in ["1", "2", "3", "4"] {
        assert_near(
            &sparse["coefficients"][name],
            dense["coefficients"][name].as_f64().unwrap(),
            1e-5,
        );
    }
}

#[test]
fn the_exit_code_tells_whose_fault_it_is() {
    let folder = Folder::new("codes");
    folder.write("empty.csv", "");
    folder.assert_fails("fit nowhere.csv --target y", 1, "nowhere.csv");
    folder.assert_fails("fit houses.csv", 2, "--target");
    folder.assert_fails("fit houses.csv --target price --loss hubber", 2, "huber");
    folder.assert_fails("fit houses.csv --target price --lambda -1", 2, "lambda must be");
    folder.assert_fails("fit houses.csv --target price --blocks 241", 2, "number of rows, 240");
    folder.assert_fails("fit empty.csv --target y", 3, "empty");
}

#[test]
fn a_fit_without_an_optimum_says_so() {
    let folder = Folder::new("separated");
    folder.write("d.csv", "x,y\n-3,0\n-2,0\n2,1\n3,1\n");
    let run = folder.succeed("fit d.csv --target y --method erm --lambda 0");
    assert!(run.err.contains("separation") && run.out.contains("NO"), "{}{}", run.err, run.out);
}
