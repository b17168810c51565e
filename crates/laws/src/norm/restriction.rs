//! The law of restrictions.

use super::subject::{Subject, size};
use super::{NormCase, NormLaw};
use crate::violation::{Verdict, require};

pub(super) fn agrees(it: &Subject, case: &NormCase) -> Verdict {
    let columns: Vec<usize> = (0..it.p).filter(|&j| case.kept[j]).collect();
    let Some(part) = it.norm.restrict(&columns) else { return Ok(()) };
    let fail = |found: String| format!("on the columns {columns:?}, {found}");
    part.check(columns.len()).map_err(|error| fail(format!("check says: {error}")))?;

    let pick = |x: &[f64]| columns.iter().map(|&j| x[j]).collect::<Vec<f64>>();
    let filled: Vec<f64> =
        case.x.iter().zip(&case.kept).map(|(x, &kept)| x * f64::from(kept)).collect();
    let (found, expected) = (part.value(&pick(&case.x)), it.norm.value(&filled));
    require!(
        (found - expected).abs() <= it.value_slack(size(&case.x)),
        "on the columns {columns:?}, the value is {found}, but filled up with zeros it is {expected}"
    );
    require!(part.restrict(&[]).is_some(), "the restriction to {columns:?} cannot be restricted");

    // Each further restriction drops a column at least, so the recursion ends.
    let kept = (0..columns.len()).map(|k| k % 3 != 1 && columns.len() > 1).collect();
    let smaller = NormCase { x: pick(&case.x), y: pick(&case.y), kept, ..*case };
    let laws =
        NormLaw::ALL.into_iter().filter(|&law| law != NormLaw::Restriction || !columns.is_empty());
    for law in laws {
        let verdict = law.check(&*part, &smaller, it.tolerance);
        verdict.map_err(|found| fail(format!("this law is broken: {law}: {found}")))?;
    }
    Ok(())
}
