//! Finding columns by the names that people type.

use foldhash::{HashMap, HashMapExt};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const ALIKE: f64 = 0.5;

/// An index of column names. A name matches exactly or, failing that, regardless of case, spaces
/// and joining marks: `Floor Area` finds `floor_area`.
pub struct Names<'a> {
    names: Vec<&'a str>,
    exact: HashMap<&'a str, usize>,
    /// `None` where several names share the key.
    loose: HashMap<String, Option<usize>>,
}

impl<'a> Names<'a> {
    /// Indexes the names.
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let (mut exact, mut loose) = (HashMap::new(), HashMap::new());
        for (position, &name) in names.iter().enumerate() {
            exact.entry(name).or_insert(position);
            loose.entry(key(name)).and_modify(|shared| *shared = None).or_insert(Some(position));
        }
        Self { names, exact, loose }
    }

    /// The position of one column.
    ///
    /// # Errors
    /// [`Error::UnknownColumn`], with the nearest name if one is near.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.get(name).ok_or_else(|| self.unknown(name))
    }

    pub(crate) fn get(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&key(name))?)
    }

    /// The positions of the columns that a list names, in its order and each once. An item may have
    /// a `*` that stands for any text. Items that together spell a name with commas are that name.
    ///
    /// # Errors
    /// [`Error::UnknownColumn`] for an item that matches nothing.
    pub fn select(&self, list: &[String]) -> Result<Vec<usize>> {
        let mut selected = Vec::new();
        for item in self.rejoin(list) {
            match (self.find(&item), item.split_once('*')) {
                (Ok(position), _) => selected.push(position),
                (Err(error), None) => return Err(error),
                (Err(error), Some((start, end))) => {
                    let before = selected.len();
                    let matches = |name: &str| {
                        name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
                    };
                    selected.extend(
                        (0..self.names.len()).filter(|&position| matches(self.names[position])),
                    );
                    if selected.len() == before {
                        return Err(error);
                    }
                }
            }
        }
        let mut seen = vec![false; self.names.len()];
        selected.retain(|&position| !std::mem::replace(&mut seen[position], true));
        Ok(selected)
    }

    /// Mends the names that were split at their own commas, like `area, m²`.
    fn rejoin(&self, mut list: &[String]) -> Vec<String> {
        let commas = self.names.iter().map(|name| name.matches(',').count()).max().unwrap_or(0);
        let mut items = Vec::new();
        while !list.is_empty() {
            let is_name = |parts: &usize| self.exact.contains_key(&*list[..*parts].join(","));
            let parts = (2..=list.len().min(commas + 1)).rfind(is_name).unwrap_or(1);
            items.push(list[..parts].join(","));
            list = &list[parts..];
        }
        items
    }

    fn unknown(&self, name: &str) -> Error {
        let columns: Vec<String> = self.names.iter().map(|&name| name.to_owned()).collect();
        Error::UnknownColumn { name: name.to_owned(), suggestion: nearest(name, &columns), columns }
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest(name: &str, candidates: &[String]) -> Option<String> {
    // The distance takes quadratic time, and the start of a name is enough to recognize it.
    let start = |name: &str| key(name).chars().take(64).collect::<String>();
    let wanted = start(name);
    let scored = candidates
        .iter()
        .map(|other| (strsim::normalized_damerau_levenshtein(&wanted, &start(other)), other));
    scored
        .rev()
        .filter(|(score, _)| *score >= ALIKE)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name.clone())
}

/// What two spellings of one name have in common.
pub(crate) fn key(name: &str) -> String {
    let kept = |c: &char| !c.is_whitespace() && !"_-.,#".contains(*c);
    name.nfkc().filter(kept).flat_map(char::to_lowercase).collect()
}
