//! What marks a column that only tells rows apart.

use crate::names;
use crate::sheet::Heading;

/// The share of distinct values that makes an identifier. Real lists repeat a few names and rows.
const DISTINCT: f64 = 0.9;
/// Whole names of identifiers, in the form of [`names::key`].
const NAMES: [&str; 11] = [
    "",
    "index",
    "idx",
    "row",
    "rows",
    "rowname",
    "rownames",
    "rownumber",
    "number",
    "obs",
    "serial",
];
/// Last words of identifiers' names. `index` and `number` are not among them, as in `price index`.
const LAST_WORDS: [&str; 6] = ["id", "uid", "uuid", "key", "no", "nr"];
/// What `id` is joined to in names like `customerid`. Any stem would also take `paid` and `acid`.
const STEMS: [&str; 16] = [
    "account", "case", "client", "customer", "employee", "item", "order", "patient", "person",
    "product", "record", "row", "sample", "student", "subject", "user",
];
/// From here on a float cannot tell neighbouring integers apart.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// Whether a column is the row index that pandas or R put first.
pub(crate) fn is_index(heading: &Heading, position: usize) -> bool {
    (position == 0 && (!heading.is_named || heading.name == "...1"))
        || heading.name.starts_with("Unnamed: 0")
}

/// Whether a name is like `id`, `order_no` or `PassengerId`, and not just like `paid`.
pub(crate) fn is_named_like_identifier(name: &str) -> bool {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let spaced = spaced.to_lowercase();
    let words: Vec<_> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let key = names::key(name);
    NAMES.contains(&key.as_str())
        || key.strip_suffix("id").is_some_and(|stem| STEMS.contains(&stem))
        || words.first() == Some(&"id")
        || words.last().is_some_and(|word| LAST_WORDS.contains(word))
}

/// Whether so many distinct `values` among so many `cells` make an identifier.
pub(crate) fn is_distinct(values: usize, cells: usize) -> bool {
    values as f64 >= DISTINCT * cells as f64
}

/// Whether whole numbers are nearly all distinct.
pub(crate) fn are_distinct(mut integers: Vec<f64>) -> bool {
    let cells = integers.len();
    integers.sort_unstable_by(f64::total_cmp);
    integers.dedup_by(|a, b| a == b && a.abs() < EXACT_INTEGERS);
    is_distinct(integers.len(), cells)
}
