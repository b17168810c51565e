//! The model loader, on any bytes and on a saved model that has been edited.
#![no_main]

use momfit::Model;
use momfit_fuzz::{Input, spell};

const SAVED: &str = include_str!("../../crates/cli/tests/data/format-1.json");
/// Lines that could stand in a model, and values.
const WORDS: [&str; 12] = [
    "\"loss\": \"logistic\",",
    "\"classes\": [0, \"b\"],",
    "\"classes\": [1, 2, 3],",
    "\"levels\": [],",
    "\"format\": 2,",
    "1e308,",
    "-1e308",
    "1e999",
    "\"south\",",
    "null",
    "[]",
    "},{",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    let mut lines: Vec<Vec<u8>> = SAVED.lines().map(Into::into).collect();
    for edit in bytes.split(|&byte| byte == b'\n') {
        if let Some((&line, text)) = edit.split_first() {
            let position = usize::from(line) % lines.len();
            lines[position] = spell(text, &WORDS);
        }
    }
    if let Some(model) = check(&lines.concat()) {
        let decisions = model.decisions(&Input::new(bytes).list(model.width(), Input::wild_number));
        assert!(decisions.iter().all(|decision| decision.is_finite()));
        assert!(model.classes.is_empty() || model.class(&decisions) < model.classes.len());
        if let Some(probabilities) = model.probabilities(&decisions) {
            assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
});

/// The model, if it loads. It then survives being saved again.
fn check(json: &[u8]) -> Option<Model> {
    let model = Model::from_json(json).ok()?;
    assert_eq!(Model::from_json(model.to_json()).as_ref(), Ok(&model));
    Some(model)
}
