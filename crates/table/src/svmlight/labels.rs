//! The labels of an svmlight file.

use crate::cell::{Levels, Missing};
use crate::gather::target;
use crate::{Dialect, Error, Notice, Result, Roles, Target, Task, limits};

/// What the target is called.
pub(super) const LABEL: &str = "label";

/// The labels so far: numbers, or codes of words if the first was a word.
#[derive(Default)]
pub(super) struct Labels {
    cells: Vec<f64>,
    words: Option<(Levels, Missing)>,
    /// The line and text of the first label, if it was a word.
    first_word: Option<(usize, String)>,
}

impl Labels {
    pub fn push(&mut self, label: &[u8], line: usize) -> Result<()> {
        let number = fast_float2::parse::<f64, _>(label).ok();
        let text = || String::from_utf8_lossy(label).into_owned();
        // Commas would make it a list of labels.
        if self.cells.is_empty() && number.is_none() && !label.contains(&b',') {
            self.words = Some((Levels::default(), Missing::new(&Dialect::default())));
            self.first_word = Some((line, text()));
        }
        let cell = match &mut self.words {
            Some((levels, _)) if levels.len() > limits::CLASSES => {
                return Err(Error::TooManyLevels {
                    column: LABEL.to_owned(),
                    limit: limits::CLASSES,
                });
            }
            Some((levels, missing)) => Some(levels.code(label, line, missing)),
            None => number,
        };
        self.cells.push(
            cell.filter(|cell| cell.is_finite()).ok_or_else(|| not_a_number((line, text())))?,
        );
        Ok(())
    }

    pub fn finish(self, roles: &Roles, notices: &mut Vec<Notice>) -> Result<Target> {
        let regressed = self.first_word.filter(|_| roles.task == Some(Task::Regression));
        if let Some(word) = regressed.or_else(|| {
            self.words.as_ref().and_then(|(levels, missing)| levels.stray_word(missing))
        }) {
            return Err(not_a_number(word));
        }
        let task = roles.task.or((!roles.categorical.is_empty()).then_some(Task::Classification));
        target::build(
            self.cells,
            self.words.as_ref().map(|(levels, _)| levels),
            LABEL,
            task,
            notices,
        )
    }
}

fn not_a_number((line, value): (usize, String)) -> Error {
    Error::NotANumber { line, column: LABEL.to_owned(), value }
}
