//! Reads CSV, TSV and svmlight files as people save them.
