//! A pass over the columns, in parallel pieces.

use std::ops::Range;

use momfit_solve::{Column, Design};

use crate::{Error, Task};

/// A pass over the columns is cut into at most this many pieces. The threads have no say in the
/// number, so that sums over the pieces do not depend on them.
const PIECES: usize = 8;

/// A piece that keeps sums a row has at least this many entries a row. Any other has as many as it
/// would on so many rows, which are worth a thread.
const ENTRIES_A_ROW: usize = 16;
const LEAST_ROWS: usize = 1000;

/// A piece holds whole cache lines of a row.
const LINE: usize = 8;

/// A pass looks for cancellation about every this many entries.
const ENTRIES_BETWEEN_CHECKS: usize = 1 << 22;

/// What each piece holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeps {
    RowSums,
    Findings,
}

/// Runs `work` on every column of `design`, in parallel pieces that each begin with `start()`, and
/// returns the pieces in order. A `task` lends its threads and its observer.
pub(crate) fn scan<T: Send>(
    design: &dyn Design,
    task: Option<&Task<'_>>,
    keeps: Keeps,
    start: impl Fn() -> T + Sync,
    work: impl Fn(&mut T, usize, Column<'_>) + Sync,
) -> Result<Vec<T>, Error> {
    let p = design.ncols();
    let least =
        ENTRIES_A_ROW * if keeps == Keeps::RowSums { design.nrows().max(1) } else { LEAST_ROWS };
    let pieces = (design.stored() / least).clamp(1, PIECES);
    let width = p.div_ceil(pieces).next_multiple_of(LINE).max(LINE);
    let stride =
        (ENTRIES_BETWEEN_CHECKS * p / design.stored().max(1)).next_multiple_of(LINE).max(LINE);
    let cut = |range: Range<usize>, width: usize| {
        range.clone().step_by(width).map(move |first| first..range.end.min(first + width))
    };
    let piece = |columns: Range<usize>| {
        let mut state = start();
        for stretch in cut(columns, stride) {
            task.map_or(Ok(()), Task::proceed)?;
            design.visit(stretch, &mut |j, column| work(&mut state, j, column));
        }
        Ok(state)
    };
    crate::threads::map(task.map_or(Some(1), |task| task.settings.threads), cut(0..p, width), piece)
}
