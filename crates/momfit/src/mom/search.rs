//! Choosing the number of blocks and lambda.

use momfit_solve::Solution;

use super::opening::Opening;
use super::play::Tuning;
use super::rule::choose;
use super::{Arena, Scoring};
use crate::rows::present;
use crate::{Error, Estimate, OUTLIER_SCORE, PathPoint, Task, Validation};

/// The sizes of the blocks that are tried. The smallest survives a fifth of bad rows.
const BLOCK_SIZES: [usize; 4] = [64, 16, 5, 2];

/// Fewer blocks than this survive no outlier.
const LEAST_BLOCKS: usize = 3;

/// The numbers of blocks that are worth trying, in rising order.
pub(crate) fn block_counts(arena: &Arena<'_>) -> Vec<usize> {
    let rows = arena.task.rows();
    let mut counts: Vec<usize> = BLOCK_SIZES.iter().map(|size| rows / size).collect();
    let most = arena.most_blocks(&present(arena.task.weights)).max(LEAST_BLOCKS);
    counts.retain(|count| (LEAST_BLOCKS..=most).contains(count));
    // One block has no leverage weights.
    if !(0..arena.leverage.len()).any(|row| arena.is_far_out(row)) {
        counts.insert(0, 1);
    }
    if counts.is_empty() { vec![rows.min(most)] } else { counts }
}

/// The outcome of the search.
pub(crate) struct Choice {
    pub blocks: usize,
    pub tuning: Tuning,
    validation: Option<Validation>,
    held_out: Vec<(usize, f64)>,
    path: Vec<PathPoint>,
}

impl Choice {
    /// Chooses among `counts` blocks, and among lambdas unless the user gave one.
    pub fn search(arena: &Arena<'_>, counts: &[usize]) -> Result<Self, Error> {
        let arena = &arena.loose();
        let (task, splits) = (&arena.task, arena.task.splits());
        let mut openings = task.map(counts, |&blocks| Opening::new(arena, blocks))?;
        if splits.is_empty() || (counts.len() == 1 && task.lambda.is_some()) {
            let Opening { blocks, tuning, .. } = openings.pop().expect("there is a count");
            return Ok(Self {
                blocks,
                tuning,
                validation: None,
                held_out: Vec::new(),
                path: Vec::new(),
            });
        }

        // The fit that suits the bulk of the rows is the least harmed by outliers.
        let fits = openings.iter().map(|opening| &opening.result.solution.coefficients);
        let predictions: Vec<_> = fits.map(|fit| fit.predict(task.design)).collect();
        let (safest, _, scores) = arena.best_fitting(&predictions)?;
        let flags: Vec<bool> = scores.iter().map(|&score| score > OUTLIER_SCORE).collect();
        let safest = &openings[safest];
        let loss = task.loss_at(safest.tuning.scale);
        let scoring = Scoring::new(
            &Arena { task: Task { loss: &*loss, ..*task }, ..*arena },
            &splits,
            &flags,
        )?;

        let (mut settings, mut owners) = (Vec::new(), Vec::new());
        for (done, opening) in openings.iter().enumerate() {
            task.report("cross-validating", done, openings.len())?;
            settings.extend(opening.cross_validate(arena, &splits, &scoring)?);
            owners.resize(settings.len(), opening);
        }
        let mut candidates = scoring.candidates(&settings)?;
        candidates
            .iter_mut()
            .zip(&owners)
            .for_each(|(candidate, owner)| candidate.blocks = owner.blocks);
        let validation = choose(task, candidates);

        let (owner, (lambda, predictions)) =
            (owners[validation.chosen], &settings[validation.chosen]);
        let rows = splits.iter().flat_map(|split| split.test.iter().copied());
        let tried = owners.iter().filter(|other| other.blocks == owner.blocks).count();
        Ok(Self {
            blocks: owner.blocks,
            tuning: Tuning { lambda: *lambda, ..owner.tuning },
            held_out: rows.zip(predictions.concat()).collect(),
            path: owner.path(task, tried)?,
            validation: Some(validation),
        })
    }

    /// The estimate that ends in `solution`.
    pub fn estimate(self, task: &Task<'_>, solution: Solution) -> Estimate {
        Estimate {
            blocks: self.blocks,
            loss_scale: self.tuning.scale,
            validation: self.validation,
            held_out: self.held_out,
            path: self.path,
            ..Estimate::new(task.design, solution, self.tuning.lambda)
        }
    }
}
