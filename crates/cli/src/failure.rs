//! Why the command stops, what it says, and what it advises.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::notes::say;

pub type Result<T> = std::result::Result<T, Failure>;

/// The end of a run that did not finish.
#[derive(Debug)]
pub struct Failure {
    kind: Kind,
    message: String,
    hint: Option<&'static str>,
}

/// Whose fault it is. The values are the exit codes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// The reader of our output has seen enough, which is no fault.
    ClosedPipe = 0,
    System = 1,
    Usage = 2,
    Data = 3,
}

impl Failure {
    /// The command line is wrong.
    pub fn usage(message: impl Display) -> Self {
        Self::new(Kind::Usage, message)
    }

    /// A file's content is wrong.
    pub fn data(message: impl Display) -> Self {
        Self::new(Kind::Data, message)
    }

    /// Says which file the failure is about.
    pub fn about(self, path: &Path) -> Self {
        Self { message: format!("{}: {}", crate::input::name(path), self.message), ..self }
    }

    /// Says which file could not be written, if that is what failed.
    pub fn writing(self, path: &Path) -> Self {
        match self.kind {
            Kind::System => Self {
                message: format!("cannot write {}: {}", path.display(), self.message),
                ..self
            },
            _ => self,
        }
    }

    /// Tells the user, and gives the exit code.
    pub fn report(self) -> ExitCode {
        if self.kind != Kind::ClosedPipe {
            say("error", &self.message);
            self.hint.inspect(|hint| say("hint", hint));
        }
        ExitCode::from(self.kind as u8)
    }

    fn new(kind: Kind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), hint: None }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(
            if error.kind() == io::ErrorKind::BrokenPipe { Kind::ClosedPipe } else { Kind::System },
            error,
        )
    }
}

impl From<momfit::Error> for Failure {
    fn from(error: momfit::Error) -> Self {
        if error.is_usage() { Self::usage(error) } else { Self::data(error) }
    }
}

impl From<momfit::SettingError> for Failure {
    fn from(error: momfit::SettingError) -> Self {
        Self::usage(error)
    }
}

impl From<momfit_table::Error> for Failure {
    fn from(error: momfit_table::Error) -> Self {
        let kind = if error.is_usage() { Kind::Usage } else { Kind::Data };
        Self { hint: hint(&error), ..Self::new(kind, error) }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}

/// The options that get past an error of the reader.
fn hint(error: &momfit_table::Error) -> Option<&'static str> {
    use momfit_table::Error::*;
    Some(match error {
        NotUtf8 { .. } => "name its encoding, such as --encoding windows-1252, or save it as UTF-8",
        Binary => {
            "save a workbook as CSV first; UTF-16 without a byte-order mark needs --encoding utf-16le"
        }
        NoHeader { .. } => {
            "with --no-header the columns are called 1, 2, ...; --header-line gives the line of their names"
        }
        ExtraCells { .. } => {
            "put quotes around a cell that holds the delimiter; see also --delimiter and --header-line"
        }
        NotANumber { .. } => {
            "correct the cell, or list it in --missing; to fit, a column can also be --categorical, or left out by --drop"
        }
        AmbiguousNumber { .. } => "say --decimal point or --decimal comma",
        NoTarget { .. } => "name the column to predict with --target",
        TooManyGaps { .. } => {
            "--fill-missing fills in medians (but no target), --drop-missing leaves the rows out, and --drop leaves out a column"
        }
        TooManyLevels { .. } => "merge its rare categories, or leave a predictor out with --drop",
        WrongWidth { .. } => "columns named in --keep are not counted",
        _ => return None,
    })
}
