//! What the summary and the report both say, in words.

use momfit::{Fit, Method, Settings};
use momfit_table::Target;

use super::Analysis;
use crate::text::{count, number, percent};

impl Analysis<'_> {
    /// A row's line, target, prediction and score, for people to read.
    pub fn describe_row(&self, row: usize) -> [String; 4] {
        let decisions = self.decisions(row);
        let (observed, predicted) = match &self.table.target {
            Target::Numbers(targets) => (number(targets[row]), number(decisions[0])),
            Target::Labels { classes, indices } => {
                (classes[indices[row]].clone(), classes[self.model.class(&decisions)].clone())
            }
        };
        [self.table.places[row].line.to_string(), observed, predicted, number(self.score(row))]
    }

    /// What is predicted, in a few words.
    pub fn subject(&self) -> String {
        let target = &self.table.target_name;
        match &self.model.classes[..] {
            [] => target.clone(),
            [_, second] if self.settings.loss == momfit::LossKind::Logistic => {
                format!("log odds of {target} = {second}")
            }
            [_, second] => format!("margin of {target} = {second}"),
            classes => format!("{} classes of {target}, each against the rest", classes.len()),
        }
    }

    /// The facts about the fit as a whole, each after its label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Settings { method, loss, penalty, .. } = self.settings;
        let flagged = self.flagged().len();
        let mut outliers = format!(
            "{flagged} of {} ({})",
            count(self.rows(), "row"),
            percent(flagged as f64 / self.rows() as f64)
        );
        if *method == Method::Erm && flagged > 0 {
            outliers += ", from which erm is not protected";
        }
        let mut facts = vec![
            ("Held-out error", self.held_out()),
            ("Method", format!("{method}, with the {loss} loss and the {penalty} penalty")),
            ("Chosen", self.choices()),
        ];
        let margin = self.range(|fit| fit.margin, number);
        facts
            .extend(margin.map(|margin| {
                ("Challenger", format!("the best one found still wins by {margin}"))
            }));
        if let [Fit { tournament: Some(record), .. }] = &self.fits[..] {
            // The record ends with its verdict.
            facts.extend(
                record.to_string().lines().last().map(|verdict| ("Tournament", verdict.to_owned())),
            );
        }
        facts.extend([("Converged", self.convergence()), ("Outliers", outliers)]);
        facts
    }

    fn held_out(&self) -> String {
        let show = if self.model.classes.is_empty() { number } else { percent };
        let unit = if self.model.classes.is_empty() { "mean absolute" } else { "wrong" };
        match (self.range(|fit| fit.held_out_error, show), self.range(|fit| fit.null_error, show)) {
            (Some(error), Some(null)) => {
                format!("{error} {unit}, outliers aside (a constant: {null})")
            }
            _ => "not measured, as nothing was cross-validated".to_owned(),
        }
    }

    fn choices(&self) -> String {
        let values = [
            ("lambda", self.range(|fit| Some(fit.lambda), number)),
            (
                "blocks",
                self.range(
                    |fit| (self.settings.method != Method::Erm).then_some(fit.blocks as f64),
                    number,
                ),
            ),
            ("step", self.range(|fit| fit.step, number)),
            ("delta", self.range(|fit| fit.delta, number)),
            (
                "relaxation",
                self.range(|fit| Some(fit.relaxation), number).filter(|range| range != "1"),
            ),
        ];
        values
            .into_iter()
            .filter_map(|(name, range)| Some(format!("{name} {}", range?)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn convergence(&self) -> String {
        if let Some(fit) = self.fits.iter().find(|fit| !fit.converged()) {
            return format!("NO: it {}", fit.status);
        }
        match &self.fits[..] {
            [Fit { dual_gap: Some(gap), objective, .. }] => {
                format!("yes (objective {}, duality gap {})", number(*objective), number(*gap))
            }
            _ => "yes".to_owned(),
        }
    }

    /// A value of the fit, or its range over the fits of several classes.
    fn range(
        &self,
        value: impl Fn(&Fit) -> Option<f64>,
        show: fn(f64) -> String,
    ) -> Option<String> {
        let values = || self.fits.iter().filter_map(&value);
        let (low, high) = (show(values().reduce(f64::min)?), show(values().reduce(f64::max)?));
        Some(if low == high { low } else { format!("{low} to {high}") })
    }
}
