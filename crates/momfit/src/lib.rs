#![doc = include_str!("../README.md")]

mod auto;
mod classes;
mod constant;
mod erm;
mod error;
mod estimator;
mod fit;
mod fitter;
mod folds;
mod gda;
mod lambda;
mod model;
mod mom;
mod path;
mod residuals;
mod rows;
mod scaling;
mod scan;
mod settings;
mod task;
mod threads;
pub mod tournament;
mod tuning;
mod units;
mod validation;

pub use momfit_loss::{self as loss, Loss};
pub use momfit_median as median;
pub use momfit_norm::{self as norm, Norm};
pub use momfit_solve::{
    self as solve, Dense, Design, Observer, Progress, Solver, Sparse, Status, faer,
};

pub use auto::Auto;
pub use classes::{Classes, Label};
pub use erm::Erm;
pub use error::{Error, SettingError};
pub use estimator::{Estimate, Estimator};
pub use fit::Fit;
pub use fitter::{Data, Fitter};
pub use folds::{Folds, Split};
pub use gda::MomGda;
pub use model::{Column, FORMAT, Model, ModelError, Predictor};
pub use mom::Mom;
pub use path::{Lambdas, PathPoint};
pub use residuals::{OUTLIER_SCORE, Ruler};
pub use scaling::{Profile, Scaling, column_scales, leverages};
pub use settings::{BlockRule, LossKind, Method, Penalty, Settings, SlopeSequence, Steps};
pub use task::{Task, TunedLoss};
pub use tournament::Tournament;
pub use validation::{Candidate, Validation};
