//! Mean widths, Rademacher complexities and error rates for any norm.
