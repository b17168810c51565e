//! The categories of a column.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};

use super::scale::{DELIBERATE, STEPS, is_scale};
use super::text::{category_key, tidy};
use super::{Missing, looks_numeric};
use crate::{Notice, Result};

/// The distinct spellings of a column, numbered as they first occur.
#[derive(Default)]
pub(crate) struct Levels {
    codes: HashMap<Box<[u8]>, u32>,
    spellings: Vec<Spelling>,
    /// Cells that were not missing.
    pub cells: usize,
}

struct Spelling {
    text: Box<[u8]>,
    count: usize,
    line: usize,
}

/// The categories in sorted order.
pub(crate) struct Sorted {
    pub names: Vec<String>,
    pub counts: Vec<usize>,
    /// The position in `names` of each spelling that was counted.
    pub positions: Vec<usize>,
}

impl Levels {
    /// The number of a cell's spelling, or NaN if it is missing.
    #[inline]
    pub fn code(&mut self, cell: &[u8], line: usize, missing: &Missing) -> f64 {
        let code = match self.codes.get(cell) {
            Some(&code) => code,
            None if missing.category(cell) => return f64::NAN,
            None => {
                let code = self.spellings.len() as u32;
                self.codes.insert(cell.into(), code);
                self.spellings.push(Spelling { text: cell.into(), count: 0, line });
                code
            }
        };
        self.spellings[code as usize].count += 1;
        self.cells += 1;
        f64::from(code)
    }

    /// Takes back the cell that had this code, as its row is left out.
    pub fn forget(&mut self, code: f64) {
        if !code.is_nan() {
            self.spellings[code as usize].count -= 1;
        }
    }

    /// The number of distinct spellings.
    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    /// The line and text of a word that is out of place, if the column is one of numbers after all.
    pub fn stray_word(&self, missing: &Missing) -> Option<(usize, String)> {
        let (numbers, words) = self.among_numbers(missing)?;
        let word = words.iter().find(|word| word.count < DELIBERATE).unwrap_or(&words[0]);
        let is_stray = !is_scale(numbers, words.iter().map(|word| word.count));
        is_stray.then(|| (word.line, String::from_utf8_lossy(&word.text).into_owned()))
    }

    /// The first word of a column that is mostly numbers.
    pub fn first_word(&self, missing: &Missing) -> Option<String> {
        self.among_numbers(missing)
            .map(|(_, words)| String::from_utf8_lossy(&words[0].text).into_owned())
    }

    /// The count of distinct numbers and the words, if there are words, and yet most cells are
    /// numbers or most of many distinct values are.
    fn among_numbers(&self, missing: &Missing) -> Option<(usize, Vec<&Spelling>)> {
        let values = self.spellings.iter().filter(|spelling| !missing.number(&spelling.text));
        let (numbers, words): (Vec<_>, Vec<_>) =
            values.partition(|spelling| looks_numeric(&spelling.text));
        let cells = |spellings: &[&Spelling]| {
            spellings.iter().map(|spelling| spelling.count).sum::<usize>()
        };
        let is_mostly = cells(&numbers) > cells(&words) || numbers.len() > words.len().max(STEPS);
        let has_bare = numbers.iter().any(|number| has_no_words(&number.text));
        (is_mostly && has_bare && !words.is_empty()).then_some((numbers.len(), words))
    }

    /// Sorts the categories that remain, each under its most frequent spelling.
    pub fn sort(&self, column: &str, notices: &mut Vec<Notice>) -> Result<Sorted> {
        let mut used = Vec::new();
        for (code, spelling) in
            self.spellings.iter().enumerate().filter(|(_, spelling)| spelling.count > 0)
        {
            used.push((Reverse(spelling.count), tidy(&spelling.text, spelling.line)?, code));
        }
        used.sort_unstable();

        let mut categories: Vec<(String, Vec<usize>)> = Vec::new();
        let mut by_key = HashMap::new();
        for (_, name, code) in used {
            let category = *by_key.entry(category_key(&name)).or_insert(categories.len());
            match categories.get_mut(category) {
                None => categories.push((name, vec![code])),
                Some((level, codes)) => {
                    codes.push(code);
                    if name != *level {
                        notices.push(Notice::Merged {
                            column: column.to_owned(),
                            spelling: name,
                            level: level.clone(),
                        });
                    }
                }
            }
        }
        categories.sort_unstable();
        let value = |name: &str| name.parse::<f64>().ok();
        if categories.iter().all(|(name, _)| value(name).is_some()) {
            categories
                .sort_by(|a, b| value(&a.0).unwrap_or(0.0).total_cmp(&value(&b.0).unwrap_or(0.0)));
        }

        let mut sorted =
            Sorted { names: Vec::new(), counts: Vec::new(), positions: vec![0; self.len()] };
        for (position, (name, codes)) in categories.into_iter().enumerate() {
            codes.iter().for_each(|&code| sorted.positions[code] = position);
            sorted.counts.push(codes.iter().map(|&code| self.spellings[code].count).sum());
            sorted.names.push(name);
        }
        Ok(sorted)
    }
}

/// Whether a number stands without a word, unlike the categories `1 year` and `2 years`.
fn has_no_words(number: &[u8]) -> bool {
    !number.last().is_some_and(u8::is_ascii_alphabetic)
}

/// Finds the known category that a cell spells.
pub struct Lookup {
    exact: HashMap<Box<[u8]>, usize>,
    by_key: HashMap<String, usize>,
}

impl Lookup {
    /// Knows the categories of these names.
    pub fn new<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Self {
        Self {
            exact: names.clone().map(|name| name.as_bytes().into()).zip(0..).collect(),
            by_key: names.map(|name| category_key(name)).zip(0..).collect(),
        }
    }

    /// The position of the category among the names. `line` is for the error if it is not UTF-8.
    pub fn find(&self, cell: &[u8], line: usize) -> Result<Option<usize>> {
        match self.exact.get(cell) {
            Some(&position) => Ok(Some(position)),
            None => Ok(self.by_key.get(&category_key(&tidy(cell, line)?)).copied()),
        }
    }
}
