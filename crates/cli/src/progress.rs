//! A progress bar that appears only on a terminal, and only once the work has taken a while.

use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use momfit::{Observer, Progress};

/// Work that ends sooner than this would only make the bar flicker.
const PATIENCE: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(120);

/// A bar on standard error, which is erased when it is dropped. It can observe a fit.
pub struct Bar {
    bar: ProgressBar,
    shown: Once,
}

impl Bar {
    /// A bar for some work, named in a word or two.
    pub fn new(work: &str) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {prefix} [{bar:24}] {elapsed} {wide_msg}")
                .expect("the template is valid");
        let bar = ProgressBar::hidden()
            .with_style(style.progress_chars("=> "))
            .with_prefix(work.to_owned());
        Self { bar, shown: Once::new() }
    }

    /// Keeps the bar hidden if rows go to standard output, and so would be mixed with it on a terminal.
    pub fn unless_among_rows(self, to_stdout: bool) -> Self {
        if to_stdout && io::stdout().is_terminal() {
            self.shown.call_once(|| ());
        }
        self
    }

    /// Shows that `done` of `total` pieces are finished.
    pub fn set(&self, done: u64, total: u64) {
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.show_if_slow();
    }

    /// A reader that moves the bar through the `length` bytes of `reader`, if that is known.
    pub fn follow<R: Read>(&self, reader: R, length: Option<u64>) -> impl Read + use<'_, R> {
        length.inspect(|&length| self.bar.set_length(length));
        Followed { reader, bar: self }
    }

    fn show_if_slow(&self) {
        if !self.shown.is_completed() && self.bar.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
                self.bar.enable_steady_tick(REDRAW);
            });
        }
    }
}

impl Observer for Bar {
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        if let Progress::Stage { name, done, total } = *progress {
            self.bar.set_message(name.to_owned());
            self.set(done as u64, total as u64);
        } else {
            self.show_if_slow();
        }
        ControlFlow::Continue(())
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

struct Followed<'a, R> {
    reader: R,
    bar: &'a Bar,
}

impl<R: Read> Read for Followed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.bar.bar.inc(count as u64);
        self.bar.show_if_slow();
        Ok(count)
    }
}
