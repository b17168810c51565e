//! The real binary, driven as a user drives it.

mod browser;
mod fit;
mod outputs;
mod predict;
mod report;
mod study;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The lines of `houses.csv` that were spoilt when it was made.
const SPOILT_LINES: [u32; 12] = [24, 55, 90, 91, 111, 112, 130, 137, 172, 178, 224, 234];

/// A folder of one test's own, which holds the examples and in which commands run.
struct Folder(PathBuf);

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        for example in
            fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/examples")).unwrap()
        {
            let example = example.unwrap();
            fs::copy(example.path(), path.join(example.file_name())).unwrap();
        }
        Self(path)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.join(name), content).unwrap();
    }

    /// Writes a header and `count` generated lines.
    fn generate(&self, name: &str, header: &str, count: usize, line: impl Fn(usize) -> String) {
        self.write(name, (0..count).fold(format!("{header}\n"), |file, i| file + &line(i) + "\n"));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    /// The command with the words of `line`. Its input is the file after `<`, if there is one.
    fn command(&self, line: &str) -> Command {
        let (words, input) =
            line.split_once(" < ").map_or((line, None), |(words, input)| (words, Some(input)));
        let mut command = Command::new(env!("CARGO_BIN_EXE_momfit"));
        command
            .current_dir(&self.0)
            .args(words.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.stdin(
            input.map_or(Stdio::null(), |name| fs::File::open(self.0.join(name)).unwrap().into()),
        );
        command
    }

    fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, Some(0), "{line}: {}", run.err);
        run
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&line.replacen(" --", " --json --", 1)).out).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, words: &str) {
        let run = self.run(line);
        assert!(
            run.code == Some(code) && run.err.contains(words),
            "{line}: {:?}, {}",
            run.code,
            run.err
        );
    }
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}

/// A repeatable value between -1 and 1 for each row and column.
fn noise(row: usize, column: usize) -> f64 {
    ((row as f64 * 12.9898 + column as f64 * 78.233 + 1.0).sin() * 43758.5453).fract()
}

/// One column of CSV that has no quotes.
fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let position =
        csv.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(position).unwrap()).collect()
}
