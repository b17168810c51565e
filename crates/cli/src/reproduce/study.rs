//! The experiments of section 7 of the paper, and how each is measured.

use momfit::faer::MatRef;
use momfit::{Data, Dense, Fitter, Folds, LossKind, Method, Penalty, Predictor, Settings, Steps};
use momfit_sim::{Base, Corruption, Dataset, Scenario, Structure, Task};

use super::Args;
use crate::failure::Result;

/// The percentages of outliers in framework 4. The second is one row in the paper's thousand.
const OUTLIER_PERCENTS: [f64; 6] = [0.0, 0.1, 2.0, 5.0, 10.0, 15.0];

/// The clean rows on which framework 4 tests a fit, for each row that it was fitted on.
const TEST_ROWS: usize = 4;

/// Fewer folds than usual, since the study runs about a hundred cross-validations.
const FOLDS: usize = 3;

/// One of the paper's two estimators.
#[derive(Clone, Copy, PartialEq)]
pub struct Model {
    pub name: &'static str,
    pub title: &'static str,
    /// What is plotted in frameworks 1 to 3, and in framework 4.
    pub errors: [&'static str; 2],
    task: Task,
    structure: Structure,
    loss: LossKind,
    penalty: Penalty,
}

pub const MODELS: [Model; 2] = [
    Model {
        name: "logistic",
        title: "Logistic LASSO",
        errors: ["distance to the true direction", "share of test rows misclassified"],
        task: Task::Classification,
        structure: Structure::Sparse,
        loss: LossKind::Logistic,
        penalty: Penalty::L1,
    },
    Model {
        name: "huber",
        title: "Huber group LASSO",
        errors: ["distance to the true coefficients", "mean absolute test error"],
        task: Task::Regression,
        structure: Structure::Group,
        loss: LossKind::Huber,
        penalty: Penalty::Group,
    },
];

/// The paper's frameworks, numbered from 1.
pub const FRAMEWORKS: [(&str, Base); 4] = [
    ("Gaussian", Base::Gauss),
    ("Student(2) noise", Base::T2Noise),
    ("Student(2) design", Base::T2Design),
    ("heavy tails and outliers", Base::T2),
];

/// The methods that are compared: a name, and the blocks if they are not chosen from the data.
pub const METHODS: [(&str, Method, Option<usize>); 5] = [
    ("Algorithm 1 (MOM)", Method::MomGda, None),
    ("Algorithm 2 (ERM)", Method::MomGda, Some(1)),
    ("exact ERM", Method::Erm, None),
    ("mom", Method::Mom, None),
    ("auto", Method::Auto, None),
];

/// One fit.
#[derive(Clone, Copy)]
pub struct Experiment {
    pub model: Model,
    /// A position in [`FRAMEWORKS`].
    pub framework: usize,
    /// A position in [`METHODS`].
    pub method: usize,
    pub scenario: Scenario,
}

/// What one fit achieved.
pub struct Outcome {
    pub experiment: Experiment,
    /// The error of the result.
    pub error: f64,
    /// Iteration numbers, each with the error of that iterate.
    pub curve: Vec<(usize, f64)>,
}

pub fn experiments(args: &Args) -> Vec<Experiment> {
    let (usual, n, p) = (Scenario::default(), args.rows, args.columns);
    let s = (usual.s * p).div_ceil(usual.p);
    let mut experiments = Vec::new();
    for model in MODELS {
        for (framework, &(_, base)) in FRAMEWORKS.iter().enumerate() {
            let scenario =
                Scenario { base, task: model.task, structure: model.structure, n, p, s, ..usual };
            let spoil =
                |percent| Scenario { corruption: Some((Corruption::Spike, percent)), ..scenario };
            let mut scenarios = if base == Base::T2 {
                OUTLIER_PERCENTS.map(spoil).to_vec()
            } else {
                vec![scenario]
            };
            scenarios.dedup_by_key(|scenario| scenario.outliers());
            for scenario in scenarios {
                experiments.extend((0..METHODS.len()).map(|method| Experiment {
                    model,
                    framework,
                    method,
                    scenario,
                }));
            }
        }
    }
    experiments
}

impl Experiment {
    /// Whether it belongs to framework 4, which counts outliers and not iterations.
    pub fn has_outliers(&self) -> bool {
        self.scenario.corruption.is_some()
    }

    pub fn run(self, args: &Args) -> Result<Outcome> {
        let data = self.scenario.generate(args.seed)?;
        let design = Dense::new(MatRef::from_column_major_slice(&data.x, data.n, data.p));
        let fit = Fitter::new(&self.settings(args, &data)).fit(Data::new(&design, &data.y))?;
        if self.has_outliers() {
            let test = self.scenario.holdout(args.seed, TEST_ROWS * data.n)?;
            return Ok(Outcome {
                experiment: self,
                error: self.test_error(&test, &fit.predictor),
                curve: Vec::new(),
            });
        }
        let error = |fit: &Predictor| self.scenario.error(&data, &fit.coefficients);
        let curve =
            fit.iterates.iter().map(|(iteration, iterate)| (*iteration, error(iterate))).collect();
        Ok(Outcome { experiment: self, error: error(&fit.predictor), curve })
    }

    fn settings(&self, args: &Args, data: &Dataset) -> Settings {
        let (_, method, blocks) = METHODS[self.method];
        let mut settings = Settings {
            method,
            blocks,
            loss: self.model.loss,
            penalty: self.model.penalty,
            groups: Some(data.groups.clone()),
            // The experiments already fill the threads.
            threads: Some(1),
            ..Settings::default()
        };
        if method != Method::Auto {
            settings.folds = Folds::Count(FOLDS);
        }
        if method == Method::MomGda {
            settings.max_iterations = Some(args.iterations);
            settings.steps =
                if args.constant_steps { Steps::CrossValidation } else { Steps::LineSearch };
        }
        settings
    }

    fn test_error(&self, test: &Dataset, fit: &Predictor) -> f64 {
        let error = |(u, y): (f64, &f64)| match self.model.task {
            Task::Classification => f64::from((u > 0.0) != (*y > 0.0)),
            Task::Regression => (u - y).abs(),
        };
        let predictions = test.predict(&fit.coefficients, fit.intercept);
        predictions.into_iter().zip(&test.y).map(error).sum::<f64>() / test.n as f64
    }
}
