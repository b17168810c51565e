//! A window on a file's text, cut into records.

use std::io::{Cursor, Read};
use std::ops::Range;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use memchr::{memchr, memchr2, memchr2_iter, memchr3};

use crate::{Dialect, Error, Result, limits};

/// Bytes read at a time, which is few enough to stay in the cache while they are parsed.
const CHUNK: usize = 256 << 10;
/// The head of a file, from which its layout is read, has at least this many lines if it can.
const HEAD_LINES: usize = 32;
/// How gzip begins, and no text does.
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// One row of a file: a line, or several where a quoted cell holds line breaks.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub text: &'a [u8],
    pub line: usize,
}

/// The unread text of a file.
pub(crate) struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts, and on which line.
    start: usize,
    line: usize,
    ended: bool,
}

impl<'a> Input<'a> {
    /// Opens the text, and reads its head.
    pub fn open(reader: impl Read + 'a, dialect: &Dialect) -> Result<Self> {
        let known = |label: &String| {
            Encoding::for_label(label.as_bytes())
                .ok_or_else(|| Error::UnknownEncoding(label.clone()))
        };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(dialect.encoding.as_ref().map(known).transpose()?)
            .bom_override(true)
            .build(unpacked(reader)?);
        let mut input =
            Self { reader: Box::new(text), buffer: Vec::new(), start: 0, line: 1, ended: false };
        input.refill()?;
        if input.buffer.iter().take(1024).filter(|&&byte| byte < 9).count() > 8 {
            return Err(Error::Binary);
        }
        while !input.ended
            && input.buffer.len() < limits::ROW_BYTES
            && memchr2_iter(b'\n', b'\r', &input.buffer).nth(HEAD_LINES).is_none()
        {
            input.refill()?;
        }
        Ok(input)
    }

    /// The whole records that are buffered but unread. Quotes count only where cells have a delimiter.
    pub fn ahead(&self, delimiter: Option<u8>) -> impl Iterator<Item = Record<'_>> + Clone {
        let (mut rest, mut line) = (&self.buffer[self.start..], self.line);
        std::iter::from_fn(move || {
            let Cut::Whole { length, next, lines } = cut(rest, delimiter, self.ended) else {
                return None;
            };
            let record = Record { text: &rest[..length], line };
            (rest, line) = (&rest[next..], line + lines);
            Some(record)
        })
    }

    /// Whether all of the file is buffered.
    pub fn is_ended(&self) -> bool {
        self.ended
    }

    /// Moves past the next record, and returns its line and its place for [`Self::text`].
    pub fn advance(&mut self, delimiter: Option<u8>) -> Result<Option<(usize, Range<usize>)>> {
        let line = self.line;
        // Text is kept in hand, so that the last rows are known to be the last when they are read.
        if !self.ended && self.buffer.len() - self.start < CHUNK / 16 {
            self.refill()?;
        }
        loop {
            let rest = &self.buffer[self.start..];
            match cut(rest, delimiter, self.ended) {
                Cut::Whole { .. } if line > limits::ENTRIES => {
                    return Err(Error::TooLarge { line, what: "lines", limit: limits::ENTRIES });
                }
                Cut::Whole { length, next, lines } => {
                    let range = self.start..self.start + length;
                    (self.start, self.line) = (self.start + next, line + lines);
                    return Ok(Some((line, range)));
                }
                Cut::StrayQuote => return Err(Error::OpenQuote { line }),
                Cut::Short if self.ended => return Ok(None),
                Cut::Short if rest.len() >= limits::ROW_BYTES => {
                    return Err(Error::TooLarge {
                        line,
                        what: "bytes in a row",
                        limit: limits::ROW_BYTES,
                    });
                }
                Cut::Short => self.refill()?,
            }
        }
    }

    /// The text of the record that [`Self::advance`] last returned.
    pub fn text(&self, range: Range<usize>) -> &[u8] {
        &self.buffer[range]
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let wanted = CHUNK.max(self.buffer.len());
        self.ended =
            self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        Ok(())
    }
}

/// The bytes of a file that may be gzipped. The crates that sniff for compression also know the
/// marks of bzip2 or zlib, which are ordinary starts of a header: `BZ` and `x `.
fn unpacked<'a>(mut reader: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    reader.by_ref().take(GZIP.len() as u64).read_to_end(&mut start)?;
    let is_packed = start == GZIP;
    let bytes = Cursor::new(start).chain(reader);
    Ok(if is_packed { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
}

enum Cut {
    /// The record's length, where the next one starts, and how many lines further down that is.
    Whole {
        length: usize,
        next: usize,
        lines: usize,
    },
    /// The text ends before a record does.
    Short,
    StrayQuote,
}

/// Finds the end of the first record. A quote is special only at the start of a cell.
fn cut(text: &[u8], delimiter: Option<u8>, ended: bool) -> Cut {
    let (mut at, mut lines) = (0, 1);
    loop {
        let found = match delimiter {
            Some(_) => memchr3(b'\n', b'\r', b'"', &text[at..]),
            None => memchr2(b'\n', b'\r', &text[at..]),
        };
        let Some(mark) = found.map(|offset| at + offset) else {
            let whole = ended && !text.is_empty();
            return if whole {
                Cut::Whole { length: text.len(), next: text.len(), lines }
            } else {
                Cut::Short
            };
        };
        at = mark + 1;
        match (text[mark], text.get(at)) {
            (b'\r', None) if !ended => return Cut::Short,
            (b'\r', Some(b'\n')) => return Cut::Whole { length: mark, next: at + 1, lines },
            (b'\r' | b'\n', _) => return Cut::Whole { length: mark, next: at, lines },
            _ => {}
        }
        let is_mark = |byte: &&u8| **byte != b' ' || delimiter == Some(b' ');
        let is_edge = |byte: &u8| Some(*byte) == delimiter || b"\r\n".contains(byte);
        if !text[..mark].iter().rev().find(is_mark).is_none_or(is_edge) {
            continue;
        }
        let Some(length) = quoted_length(&text[at..]) else {
            return if ended { Cut::StrayQuote } else { Cut::Short };
        };
        let breaks = line_breaks(&text[at..at + length]);
        at += length + 1;
        // Two stray quotes on different lines would otherwise swallow the rows between them.
        if breaks > 0
            && at < text.len()
            && text[at] != b'"'
            && !text[at..].iter().find(is_mark).is_none_or(is_edge)
        {
            return Cut::StrayQuote;
        }
        lines += breaks;
    }
}

/// The length of the text before its closing quote, which is the first that is not doubled.
pub(crate) fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

fn line_breaks(text: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).count()
}
