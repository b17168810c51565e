//! Writing a file whole or not at all, and never over an input.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::input::is_standard;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The drafts that exist now.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes Ctrl-C end the process at once, and leave no draft behind.
pub fn clean_up_on_interrupt() {
    // Without a handler Ctrl-C still ends the process, and still spares the existing files.
    let _ = ctrlc::set_handler(|| {
        // The lock is held to the end, so that no new draft can begin.
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        std::process::exit(INTERRUPTED);
    });
}

/// Checks the places of a run's outputs before any work is done.
pub struct Outputs<'a> {
    inputs: &'a [&'a Path],
    claimed: Vec<PathBuf>,
}

impl<'a> Outputs<'a> {
    /// The outputs of a run that reads `inputs`, where `-` is standard input.
    pub fn sparing(inputs: &'a [&'a Path]) -> Self {
        Self { inputs, claimed: Vec::new() }
    }

    /// An output at `path`, where `-` is standard output. It must be writable, and be neither an
    /// input nor another output.
    pub fn claim(&mut self, path: &Path) -> Result<Output> {
        if is_standard(path) {
            return Ok(Output::stdout());
        }
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Ok(Output(Place::Device(path.to_owned())));
        }
        if self.inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(Failure::usage(format!(
                "{} is an input, and will not be overwritten",
                path.display()
            )));
        }
        let target = resolve(path).map_err(|error| Failure::from(error).writing(path))?;
        if self.claimed.contains(&target) {
            return Err(Failure::usage(format!(
                "two outputs would both be written to {}",
                path.display()
            )));
        }
        self.claimed.push(target.clone());
        Ok(Output(Place::File(target)))
    }
}

/// A place to write to.
pub struct Output(Place);

enum Place {
    Stdout,
    /// A pipe or the like, which cannot be replaced.
    Device(PathBuf),
    File(PathBuf),
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        Self(Place::Stdout)
    }

    /// Whether it is standard output.
    pub fn is_stdout(&self) -> bool {
        matches!(self.0, Place::Stdout)
    }

    /// Writes what `content` does. A file is replaced only once all of that is on the disk.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = |sink: &mut dyn Write| {
            let mut buffered = BufWriter::with_capacity(1 << 16, sink);
            content(&mut buffered)?;
            Ok(buffered.flush()?)
        };
        let (path, written) = match &self.0 {
            Place::Stdout => (Path::new("standard output"), fill(&mut io::stdout().lock())),
            Place::Device(path) => (
                &**path,
                File::create(path).map_err(Failure::from).and_then(|mut device| fill(&mut device)),
            ),
            Place::File(path) => (&**path, replace(path, fill)),
        };
        written.map_err(|failure| failure.writing(path))
    }

    /// Writes some bytes, likewise.
    pub fn write_all(&self, content: impl AsRef<[u8]>) -> Result<()> {
        self.write(|sink| Ok(sink.write_all(content.as_ref())?))
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let (draft, mut file) = Draft::beside(path)?;
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    fill(&mut file)?;
    file.sync_all()?;
    drop(file);
    Ok(fs::rename(&draft.0, path)?)
}

/// A hidden file, which is removed unless it has been renamed.
struct Draft(PathBuf);

impl Draft {
    fn beside(target: &Path) -> io::Result<(Self, File)> {
        let mut drafts = drafts();
        // The process id would not do: containers repeat it, and a killed run leaves its draft.
        let path =
            target.with_file_name(format!(".momfit-{:x}.tmp", RandomState::new().hash_one(target)));
        let file = File::create_new(&path)?;
        drafts.push(path.clone());
        Ok((Self(path), file))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        drafts().retain(|draft| *draft != self.0);
    }
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The real path of a file that can be written, through any links.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let target = if path.exists() {
        // Renaming would replace even a file that the user has protected.
        File::options().append(true).open(path)?;
        path.canonicalize()?
    } else if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    } else {
        let absolute = std::path::absolute(path)?;
        let (folder, name) =
            absolute.parent().zip(absolute.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        folder.canonicalize()?.join(name)
    };
    Draft::beside(&target).map(|_| target)
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a named pipe to compare it would disturb its writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if is_standard(input) { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}
