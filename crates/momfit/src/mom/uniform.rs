//! One form of storage for every layout of the same numbers.
//!
//! The solver picks its route by how a design is stored, and a loose solve ends a little differently
//! on another route. That changes which block is central, and a game magnifies it. On a copy whose
//! form follows from the entries alone, every layout gives the same bits.

use faer::Mat;
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use momfit_solve::{Dense, Design, Sparse};

use crate::Error;

/// A copy is sparse if under one cell in this many is not zero, where it is also the faster form.
const SPARSE_ONE_IN: usize = 4;

/// What `work` makes of a copy of `design`.
pub(super) fn on_uniform_copy<T>(
    design: &dyn Design,
    work: impl FnOnce(&dyn Design) -> Result<T, Error>,
) -> Result<T, Error> {
    let (n, p, mut non_zeros) = (design.nrows(), design.ncols(), 0);
    design.visit(0..p, &mut |_, column| {
        non_zeros += column.entries().filter(|&(_, x)| x != 0.0).count();
    });
    if SPARSE_ONE_IN * non_zeros >= n.saturating_mul(p) {
        let mut matrix = Mat::<f64>::zeros(n, p);
        design.visit(0..p, &mut |j, column| column.add_to(matrix.col_as_slice_mut(j), 1.0));
        return work(&Dense::new(matrix.as_ref()));
    }
    let (mut starts, mut rows, mut values) = (vec![0], Vec::new(), Vec::new());
    design.visit(0..p, &mut |_, column| {
        let mut entries: Vec<_> = column.entries().filter(|&(_, x)| x != 0.0).collect();
        entries.sort_unstable_by_key(|&(row, _)| row);
        rows.extend(entries.iter().map(|entry| entry.0));
        values.extend(entries.iter().map(|entry| entry.1));
        starts.push(rows.len());
    });
    let pattern = SymbolicSparseColMatRef::new_checked(n, p, &starts, None, &rows);
    work(&Sparse::from_columns(SparseColMatRef::new(pattern, &values))?)
}
