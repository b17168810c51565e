//! Property checks for anyone's loss or norm.
