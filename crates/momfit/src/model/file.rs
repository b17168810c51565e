//! The saved form of a model.

use serde::{Deserialize, Serialize};

use crate::Model;

/// The version of the file that this library writes. It reads every version up to this one.
pub const FORMAT: u64 = 1;

/// Why a saved model cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// A later version of momfit wrote it.
    #[error("the model has format {format}, and this momfit reads up to {FORMAT}; upgrade momfit")]
    Newer {
        /// The format of the file.
        format: u64,
    },
    /// It is no model, or it was cut short or edited.
    #[error("the model is damaged, or is not a momfit model: {cause}")]
    Damaged {
        /// What is wrong with it.
        cause: String,
    },
}

#[derive(Deserialize)]
struct Header {
    format: u64,
}

#[derive(Serialize)]
struct File<'a> {
    format: u64,
    #[serde(flatten)]
    model: &'a Model,
}

impl Model {
    /// The model as JSON, from which [`from_json`](Self::from_json) recovers every bit.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&File { format: FORMAT, model: self })
            .expect("a model holds only what JSON can")
    }

    /// Reads and checks a saved model.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, ModelError> {
        let json = json.as_ref();
        // Editors on Windows put a byte-order mark before what they save.
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        // The version comes first, since a newer file need not parse as today's model.
        match serde_json::from_slice::<Header>(json).map_err(damaged)?.format {
            0 => Err(damaged("there is no format 0")),
            FORMAT => {
                let model: Self = serde_json::from_slice(json).map_err(damaged)?;
                model.check().map(|()| model)
            }
            format => Err(ModelError::Newer { format }),
        }
    }

    /// Checks that the parts of the model agree in size.
    pub fn check(&self) -> Result<(), ModelError> {
        let agree = |what: &str, found: usize, expected: usize| match found == expected {
            true => Ok(()),
            false => Err(damaged(format!("it has {found} {what}, where {expected} are needed"))),
        };
        let (classes, width) = (self.classes.len(), self.width());
        if classes == 1 || self.settings.loss.classifies() != (classes > 0) {
            let loss = self.settings.loss;
            return Err(damaged(format!("it has {classes} classes and the {loss} loss")));
        }
        agree("predictors", self.predictors.len(), if classes > 2 { classes } else { 1 })?;
        agree("lambdas", self.lambdas.len(), self.predictors.len())?;
        for predictor in &self.predictors {
            agree("coefficients", predictor.coefficients.len(), width)?;
        }
        if !self.features.is_empty() {
            agree("feature names", self.features.len(), width)?;
        }
        if !self.columns.is_empty() {
            let features = self.columns.iter().map(crate::Column::width).sum();
            agree("features in its columns", features, width)?;
        }
        Ok(())
    }
}

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged { cause: cause.to_string() }
}
