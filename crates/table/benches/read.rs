//! The speed and memory of reading 500 MB files of several kinds.
//!
//! `cargo bench -p momfit-table [-- KIND]`. Processor time and peak memory come from Linux's `/proc`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use momfit_table::{Dialect, Matrix, Roles, Table};

const MEGABYTES: usize = 500;
/// The best of this many runs counts.
const RUNS: usize = 3;
const COLUMNS: usize = 50;
/// Distinct rows, which a file repeats: too many for a branch predictor to learn.
const DISTINCT_ROWS: usize = 5000;

/// The cell in a column, from a value between -1 and 1.
type Cell = fn(usize, f64) -> String;

/// Each kind's name, delimiter and cells.
const KINDS: [(&str, &str, Cell); 6] = [
    ("six-decimals", ",", |_, x| format!("{:.6}", 3.0 * x)),
    ("full-precision", ",", |_, x| x.to_string()),
    ("small-integers", ",", |_, x| format!("{:.0}", 200.0 * x.abs())),
    ("decimal-commas", ";", |_, x| format!("{:.6}", 3.0 * x).replace('.', ",")),
    ("quoted-text", ",", |j, x| {
        if j % 5 == 1 { format!("\"kind {}\"", (2.0 * x) as i32) } else { format!("{x:.6}") }
    }),
    ("svmlight", " ", |j, x| {
        if j == 0 {
            format!("{x:.6}")
        } else {
            format!("{}:{x:.6}", 1000 * j + (999.0 * x.abs()) as usize)
        }
    }),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, path] = &arguments[..]
        && flag == "--file"
    {
        return measure(Path::new(path));
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("read-benchmark");
    for (name, delimiter, cell) in KINDS {
        if arguments.iter().all(|wanted| name.contains(wanted)) {
            generate(&path, delimiter, cell)?;
            eprint!("{name:16}");
            // A process of its own has a peak of its own.
            Command::new(std::env::current_exe()?).arg("--file").arg(&path).status()?;
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}

fn generate(path: &Path, delimiter: &str, cell: Cell) -> io::Result<()> {
    let value = |k: usize| ((k as f64 * 12.9898).sin() * 43758.5453).fract();
    let row = |i: usize| {
        (0..COLUMNS)
            .map(|j| cell(j, value(1 + i * COLUMNS + j)))
            .collect::<Vec<_>>()
            .join(delimiter)
            + "\n"
    };
    let block: String = (0..DISTINCT_ROWS).map(row).collect();
    let mut file = BufWriter::new(File::create(path)?);
    if delimiter != " " {
        writeln!(
            file,
            "{}",
            (0..COLUMNS).map(|j| format!("x{j}")).collect::<Vec<_>>().join(delimiter)
        )?;
    }
    (0..(MEGABYTES * 1_000_000).div_ceil(block.len()))
        .try_for_each(|_| file.write_all(block.as_bytes()))?;
    file.flush()
}

fn measure(path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let roles = Roles { target: Some("x0".into()), ..Roles::default() };
    let processor_time = || number_after("/proc/self/schedstat", "") / 1e9;
    let (mut seconds, mut processor_seconds, mut matrix) = (f64::NAN, f64::NAN, 0.0);
    for _ in 0..RUNS {
        let start = (Instant::now(), processor_time());
        let table = Table::read(File::open(path)?, &Dialect::default(), &roles)?;
        seconds = seconds.min(start.0.elapsed().as_secs_f64());
        processor_seconds = processor_seconds.min(processor_time() - start.1);
        matrix = match &table.matrix {
            Matrix::Dense { values, .. } => 8 * values.len(),
            Matrix::Sparse { values, .. } => 12 * values.len(),
        } as f64;
    }
    let peak = number_after("/proc/self/status", "VmHWM:") * 1024.0;
    let megabytes = fs::metadata(path)?.len() as f64 / 1e6;
    eprintln!(
        "{:4.0} MB/s by the clock, {:4.0} MB/s by processor time, peak {:.2} times the matrix of {:.0} MB",
        megabytes / seconds,
        megabytes / processor_seconds,
        peak / matrix,
        matrix / 1e6
    );
    Ok(())
}

/// The number that follows `key` in a file; NaN where there is no such file.
fn number_after(path: &str, key: &str) -> f64 {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_once(key)
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok())
        .unwrap_or(f64::NAN)
}
