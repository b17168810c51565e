//! The momfit command.
