#![doc = include_str!("../README.md")]

mod cell;
mod column;
mod error;
mod gather;
mod identifier;
mod input;
pub mod limits;
mod matrix;
mod names;
mod notice;
mod options;
mod sheet;
mod stream;
mod svmlight;
mod table;

pub use cell::Lookup;
pub use column::Column;
pub use error::Error;
pub use matrix::Matrix;
pub use names::Names;
pub use notice::{Notice, Reason};
pub use options::{Decimal, Dialect, Format, Gaps, Header, Roles, Task};
pub use stream::{Expected, Row, Stream};
pub use table::{Place, Table, Target};

type Result<T> = std::result::Result<T, Error>;
