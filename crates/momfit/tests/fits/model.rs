//! Saving, loading and predicting.

use momfit::faer::Mat;
use momfit::{Dense, Model, ModelError};

use crate::support::*;

/// A model as the first version wrote it, less the settings that may be left out.
const FORMAT_1: &str = r#"{
  "format": 1,
  "settings": { "loss": "logistic", "penalty": "l1" },
  "target": "sold",
  "features": ["price", "shop=east"],
  "columns": [
    { "kind": "number", "name": "price", "fill": 2.5 },
    { "kind": "category", "name": "shop", "levels": ["east"], "baseline": "west" }
  ],
  "classes": ["no", "yes"],
  "lambdas": [0.01],
  "predictors": [{ "intercept": 1.0, "coefficients": [-0.5, 2.0] }]
}"#;

#[test]
fn a_model_of_format_1_opens() {
    let model = Model::from_json(FORMAT_1).unwrap();
    assert_eq!(model.decisions(&[6.0, 1.0]), [0.0]);
    assert_eq!(model.probabilities(&[0.0]).unwrap(), [0.5, 0.5]);
    assert_eq!(model.classes[model.class(&[0.1])].to_string(), "yes");
}

#[test]
fn a_newer_or_damaged_model_is_refused() {
    assert_eq!(
        Model::from_json(r#"{"format": 2, "all": "new"}"#),
        Err(ModelError::Newer { format: 2 })
    );
    let edits = [
        ("[-0.5, 2.0]", "[-0.5]"),
        ("1.0,", "1e999,"),
        (r#"["no", "yes"]"#, "[]"),
        ("format", "f"),
    ];
    let edited = edits.map(|(old, new)| FORMAT_1.replace(old, new));
    for json in edited.iter().map(String::as_str).chain([&FORMAT_1[..200], "", "[]"]) {
        assert!(matches!(Model::from_json(json), Err(ModelError::Damaged { .. })), "{json}");
    }
}

#[test]
fn every_way_to_predict_gives_the_same_bits() {
    for seed in 0..10 {
        let mut table = Table::gaussian(70, 20, seed);
        (0..70).for_each(|i| table.x[(i, i % 20)] = 0.0);
        let settings = plain(momfit::LossKind::Squared, 0.02);
        let fit = table.fit(&settings);
        let expected = table.predictions(&fit);
        let model = Model::new(&settings, &[fit], &[]);
        let loaded = Model::from_json(model.to_json()).unwrap();
        assert_eq!(loaded, model);

        let (predictor, transposed) =
            (&loaded.predictors[0], Mat::from_fn(20, 70, |j, i| table.x[(i, j)]));
        let by_rows = predictor.predict(&Dense::new(transposed.transpose())).unwrap();
        let sparse = table.with_sparse(|design| predictor.predict(design)).unwrap();
        let streamed: Vec<f64> =
            (0..70).map(|i| predictor.predict_row(transposed.col_as_slice(i))).collect();
        assert!(by_rows == expected && sparse == expected && streamed == expected);
    }
}
