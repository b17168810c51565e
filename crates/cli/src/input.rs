//! Opening a data file, and the options that say how it is written.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::ValueEnum;
use momfit_table::{Decimal, Dialect, Format, Header};

use crate::failure::{Failure, Result};
use crate::progress::Bar;

/// How the file is written.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading (by default, as the file shows)")]
pub struct DialectArgs {
    /// The kind of file
    #[arg(long)]
    format: Option<FormatName>,
    /// What stands between cells: one character, "tab" or "space"
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The decimal mark
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalName>,
    /// The encoding, if it is not UTF-8 and has no byte-order mark
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The line that names the columns
    #[arg(long, value_name = "LINE")]
    header_line: Option<usize>,
    /// No line names the columns: call them 1, 2, ...
    #[arg(long, conflicts_with = "header_line")]
    no_header: bool,
    /// How missing cells are spelt, in place of NA, NaN, null and their like
    #[arg(long, value_name = "WORDS", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Option<Vec<String>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    #[value(alias = "tsv")]
    Csv,
    #[value(alias = "libsvm")]
    Svmlight,
}

#[derive(Clone, Copy, ValueEnum)]
enum DecimalName {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

impl DialectArgs {
    pub fn dialect(&self) -> Dialect {
        Dialect {
            format: self.format.map(|format| match format {
                FormatName::Csv => Format::Delimited,
                FormatName::Svmlight => Format::Svmlight,
            }),
            delimiter: self.delimiter,
            decimal: self.decimal.map(|decimal| match decimal {
                DecimalName::Point => Decimal::Point,
                DecimalName::Comma => Decimal::Comma,
            }),
            encoding: self.encoding.clone(),
            header: if self.no_header {
                Header::Absent
            } else {
                self.header_line.map_or(Header::Find, Header::Line)
            },
            missing: self.missing.clone(),
        }
    }
}

fn delimiter(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        b"space" | b" " => Ok(b' '),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"+-.\r\n".contains(&byte) => Ok(byte),
        _ => Err(
            "expected \"tab\", \"space\", or one character that is no quote and no part of a number",
        ),
    }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn name(path: &Path) -> Cow<'_, str> {
    if is_standard(path) { "standard input".into() } else { path.to_string_lossy() }
}

/// The bytes of a file or of standard input. Reading them moves `bar`.
pub fn open<'a>(path: &Path, bar: &'a Bar) -> Result<impl Read + use<'a>> {
    let open = || -> io::Result<(Box<dyn Read>, Option<u64>)> {
        if is_standard(path) {
            return Ok((Box::new(io::stdin().lock()), None));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
    };
    let (reader, length) = open().map_err(|error| Failure::from(error).about(path))?;
    Ok(bar.follow(reader, length))
}
