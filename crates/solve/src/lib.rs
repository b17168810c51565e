//! Solvers for regularized linear models with any loss and any norm.
