//! The rules that pick one of the cross-validated candidates.

use crate::validation::mean_and_error;
use crate::{BlockRule, Candidate, Task, Validation};

/// Under Lepski's rule, a fit beats another if it is better by this many standard errors.
const LEPSKI_ERRORS: f64 = 2.0;

/// Applies the user's rules to candidates that come in runs of one number of blocks, rising.
pub(super) fn choose(task: &Task<'_>, candidates: Vec<Candidate>) -> Validation {
    let simplest = task.settings.one_standard_error;
    if task.settings.block_rule != BlockRule::Lepski {
        return Validation::choose(candidates, simplest);
    }
    let runs: Vec<&[Candidate]> = candidates.chunk_by(|a, b| a.blocks == b.blocks).collect();
    let pick = |run: &[Candidate], simplest| Validation::choose(run.to_vec(), simplest).chosen;
    let bests: Vec<&Candidate> = runs.iter().map(|run| &run[pick(run, false)]).collect();
    let run = lepski(&bests);
    let chosen = runs[..run].iter().map(|run| run.len()).sum::<usize>() + pick(runs[run], simplest);
    Validation { candidates, chosen }
}

/// Lepski's rule: the first of `candidates` that no later one clearly beats.
fn lepski(candidates: &[&Candidate]) -> usize {
    let beats = |winner: &Candidate, loser: &Candidate| {
        let pairs = loser.fold_scores.iter().zip(&winner.fold_scores);
        let leads: Vec<f64> = pairs.map(|(loser, winner)| loser - winner).collect();
        let (lead, error) = mean_and_error(&leads);
        // A ruined fit loses by amounts so uneven that their standard error would excuse it.
        lead > LEPSKI_ERRORS * error || loser.score > 2.0 * winner.score.abs()
    };
    let stands = |&k: &usize| !candidates[k + 1..].iter().any(|later| beats(later, candidates[k]));
    (0..candidates.len()).find(stands).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lepski_takes_the_first_that_no_later_one_clearly_beats() {
        let ruined = Candidate::new(1.0, vec![3.0, 900.0, 4.0]);
        let worse = Candidate::new(1.0, vec![1.5, 1.6, 1.4]);
        let good = Candidate::new(1.0, vec![1.1, 1.0, 0.95]);
        let barely_better = Candidate::new(1.0, vec![1.0, 1.0, 1.0]);
        assert_eq!(lepski(&[&ruined, &worse, &good, &barely_better]), 2);
        assert_eq!(lepski(&[&good, &worse]), 0);
    }
}
