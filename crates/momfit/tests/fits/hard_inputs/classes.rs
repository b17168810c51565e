//! Classes that are separated, rare or out of order.

use momfit::LossKind::Logistic;
use momfit::{Classes, Error, Label, Method, Model, Settings, Status};

use crate::support::*;

#[test]
fn separated_classes_are_named_and_keep_valid_probabilities() {
    let table = Table::of_columns(&[&[-3.0, -2.0, 2.0, 3.0]], &[-1.0, -1.0, 1.0, 1.0]);
    let settings = Settings { tolerance: 1e-7, ..plain(Logistic, 1e-8) };
    let fit = table.fit(&settings);
    // The slope t solves (2 exp(-2t) + 3 exp(-3t)) / 2 = lambda.
    assert_near(&fit.predictor.coefficients, &[1e8f64.ln() / 2.0], 1e-3, "the finite optimum");
    for &method in Method::ALL {
        let free = table.fit(&Settings { lambda: Some(0.0), ..by(method, Logistic) });
        assert_eq!(free.status, Status::Separated, "{method}");
    }
    let model = Model::new(&settings, &[fit], &[Label::Number(0.0), Label::Number(1.0)]);
    assert_eq!(model.probabilities(&[1000.0]).unwrap(), [0.0, 1.0]);
    assert_eq!(model.probabilities(&[-1000.0]).unwrap(), [1.0, 0.0]);
}

#[test]
fn a_rare_class_is_fitted_or_counted() {
    let x = Table::gaussian(50, 3, 0).x;
    for &method in Method::ALL {
        let table = |positives| {
            Table::new(x.clone(), (0..50).map(|i| if i < positives { 1.0 } else { -1.0 }))
        };
        let fit = |positives| table(positives).try_fit(&by(method, Logistic));
        table(2).assert_sound(&fit(2).unwrap(), &by(method, Logistic));
        for positives in [1, 0] {
            let counts =
                vec![(Label::Number(-1.0), 50 - positives), (Label::Number(1.0), positives)];
            assert_eq!(fit(positives).unwrap_err(), Error::Classes { counts, needed: 2 });
        }
    }
}

#[test]
fn classes_are_sorted_whatever_their_counts_and_order() {
    for words in ["aaaaaaabbb", "aaabbbbbbb", "bbbaaaaaaa"] {
        let classes = Classes::from_words((0..10).map(|i| &words[i..=i]));
        assert_eq!(classes.labels(), [Label::Word("a".into()), Label::Word("b".into())]);
        assert_eq!(classes.indices()[0], usize::from(words.starts_with('b')));
    }
    let numbers = Classes::from_numbers(&[10.0, -0.0, 9.0, 0.0]).unwrap();
    assert_eq!(numbers.indices(), [2, 0, 1, 0]);
}
