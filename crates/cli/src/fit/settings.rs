//! The library's settings as options.

use std::error::Error;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use momfit::{BlockRule, Folds, LossKind, Method, Penalty, Settings, SlopeSequence, Steps};
use momfit_table::Task;

use crate::failure::Result;
use crate::notes::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct SettingArgs {
    /// The estimator; erm has no protection from outliers [default: auto]
    #[arg(long, value_parser = choice::<Method>(Method::NAMES))]
    method: Option<Method>,
    /// The loss [default: huber, or logistic for labels]
    #[arg(long, value_parser = choice::<LossKind>(LossKind::NAMES))]
    loss: Option<LossKind>,
    /// The norm that is penalized [default: l1]
    #[arg(long, value_parser = choice::<Penalty>(Penalty::NAMES))]
    penalty: Option<Penalty>,
    /// The strength of the penalty
    #[arg(long, value_name = "X")]
    lambda: Option<f64>,
    /// The number of blocks of the median of means
    #[arg(long, value_name = "K")]
    blocks: Option<usize>,
    /// Where the Huber loss turns linear, in the target's units
    #[arg(long, value_name = "X")]
    delta: Option<f64>,
    /// The level of the quantile loss, between 0 and 1
    #[arg(long, value_name = "Q")]
    quantile: Option<f64>,
    /// The share of l1 in sparse-group and fused [default: 0.5]
    #[arg(long, value_name = "X")]
    l1_ratio: Option<f64>,
    /// The shape of the matrix of coefficients under nuclear
    #[arg(long, value_name = "ROWS,COLUMNS", value_parser = shape)]
    shape: Option<(usize, usize)>,
    /// The weights of slope: log, bh:RATE or oscar:STEP [default: log]
    #[arg(long, value_name = "SEQUENCE", value_parser = slope_sequence)]
    slope_sequence: Option<SlopeSequence>,
    /// The strength of a ridge term [default: 0]
    #[arg(long, value_name = "X")]
    ridge: Option<f64>,
    /// The share of the penalty that a second fit on the chosen terms keeps
    #[arg(long, value_name = "X")]
    relaxation: Option<f64>,
    /// Let the penalty see the columns unscaled
    #[arg(long)]
    no_standardize: bool,
    /// Fit no intercept
    #[arg(long)]
    no_intercept: bool,

    /// The number of folds of cross-validation [default: 5]
    #[arg(long, value_name = "K", help_heading = "Tuning")]
    folds: Option<usize>,
    /// Take the simplest fit within one standard error of the best
    #[arg(long, help_heading = "Tuning")]
    one_standard_error: bool,
    /// How mom chooses its blocks [default: cross-validation]
    #[arg(long, value_name = "RULE", value_parser = choice::<BlockRule>(BlockRule::NAMES), help_heading = "Tuning")]
    block_rule: Option<BlockRule>,
    /// The steps of mom-gda: line-search, cross-validation or a size [default: line-search]
    #[arg(long, value_parser = steps, help_heading = "Tuning")]
    steps: Option<Steps>,
    /// The relative duality gap at which a solve has converged
    #[arg(long, alias = "tol", value_name = "X", help_heading = "Tuning")]
    tolerance: Option<f64>,
    /// The most iterations of one solve
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    max_iterations: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "S", help_heading = "Tuning")]
    seed: Option<u64>,
    /// The number of threads, which never changes the result [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    threads: Option<usize>,
}

impl SettingArgs {
    /// The settings, as far as they are known before the data. `has_groups` is whether any were given.
    pub fn settings(&self, has_groups: bool) -> Result<Settings> {
        let default = Settings::default();
        // A parameter that belongs to one penalty asks for that penalty.
        let penalty = (self.penalty)
            .or(has_groups.then_some(if self.l1_ratio.is_some() {
                Penalty::SparseGroup
            } else {
                Penalty::Group
            }))
            .or(self.shape.map(|_| Penalty::Nuclear))
            .or(self.slope_sequence.map(|_| Penalty::Slope));
        let settings = Settings {
            method: self.method.unwrap_or(default.method),
            loss: self.loss().unwrap_or(default.loss),
            delta: self.delta,
            quantile: self.quantile.unwrap_or(default.quantile),
            penalty: penalty.unwrap_or(default.penalty),
            penalty_weights: None,
            groups: None,
            l1_ratio: self.l1_ratio.unwrap_or(default.l1_ratio),
            shape: self.shape,
            slope_sequence: self.slope_sequence.unwrap_or(default.slope_sequence),
            lambda: self.lambda,
            relaxation: self.relaxation,
            ridge: self.ridge.unwrap_or(default.ridge),
            blocks: self.blocks,
            block_rule: self.block_rule.unwrap_or(default.block_rule),
            steps: self.steps.unwrap_or(default.steps),
            folds: self.folds.map_or(default.folds, Folds::Count),
            one_standard_error: self.one_standard_error,
            standardize: !self.no_standardize,
            intercept: self.has_intercept(),
            tolerance: self.tolerance.unwrap_or(default.tolerance),
            max_iterations: self.max_iterations,
            seed: self.seed.unwrap_or(default.seed),
            threads: self.threads,
        };
        settings.validate()?;
        self.note_unused(&settings, has_groups);
        Ok(settings)
    }

    /// What the loss, if one is asked for, takes the target to be.
    pub fn task(&self) -> Option<Task> {
        self.loss()
            .map(|loss| if loss.classifies() { Task::Classification } else { Task::Regression })
    }

    pub fn has_intercept(&self) -> bool {
        !self.no_intercept
    }

    /// Lets a target of labels choose the loss, unless the user has.
    pub fn suit_target(&self, settings: &mut Settings, has_labels: bool) {
        if has_labels && self.loss().is_none() {
            settings.loss = LossKind::Logistic;
        }
    }

    /// The loss that is named, or else the one whose parameter is given.
    fn loss(&self) -> Option<LossKind> {
        self.loss
            .or(self.quantile.map(|_| LossKind::Quantile))
            .or(self.delta.map(|_| LossKind::Huber))
    }

    fn note_unused(&self, &Settings { method, loss, penalty, .. }: &Settings, has_groups: bool) {
        use Method::{Auto, Erm, Mom, MomGda, Tournament};
        use Penalty::{Fused, Group, Nuclear, Slope, SparseGroup};
        let (method_flag, loss_flag, penalty_flag) =
            (("method", method.name()), ("loss", loss.name()), ("penalty", penalty.name()));
        let options = [
            ("delta", self.delta.is_some() && loss != LossKind::Huber, loss_flag),
            ("quantile", self.quantile.is_some() && loss != LossKind::Quantile, loss_flag),
            ("groups", has_groups && !matches!(penalty, Group | SparseGroup), penalty_flag),
            (
                "l1-ratio",
                self.l1_ratio.is_some() && !matches!(penalty, SparseGroup | Fused),
                penalty_flag,
            ),
            ("shape", self.shape.is_some() && penalty != Nuclear, penalty_flag),
            ("slope-sequence", self.slope_sequence.is_some() && penalty != Slope, penalty_flag),
            ("blocks", self.blocks.is_some() && matches!(method, Erm | Tournament), method_flag),
            ("block-rule", self.block_rule.is_some() && method != Mom, method_flag),
            ("relaxation", self.relaxation.is_some() && !matches!(method, Auto | Erm), method_flag),
            ("folds", self.folds.is_some() && method == Tournament, method_flag),
            ("one-standard-error", self.one_standard_error && method == Tournament, method_flag),
            ("steps", self.steps.is_some() && method != MomGda, method_flag),
        ];
        for (option, _, (flag, choice)) in
            options.into_iter().filter(|(_, is_unused, _)| *is_unused)
        {
            note(format_args!("--{option} has no effect with --{flag} {choice}"));
        }
    }
}

/// Parses one of a list of names, which help and completions then show.
pub fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn shape(text: &str) -> Parsed<(usize, usize)> {
    let parse =
        |(rows, columns): (&str, &str)| rows.trim().parse().ok().zip(columns.trim().parse().ok());
    text.split_once([',', 'x']).and_then(parse).ok_or("expected two whole numbers, like 4,5")
}

fn slope_sequence(text: &str) -> Parsed<SlopeSequence> {
    match text.split_once(':').map(|(name, value)| (name, value.parse())) {
        None if text == "log" => Ok(SlopeSequence::Log),
        Some(("bh" | "benjamini-hochberg", Ok(rate))) => {
            Ok(SlopeSequence::BenjaminiHochberg { rate })
        }
        Some(("oscar", Ok(step))) => Ok(SlopeSequence::Oscar { step }),
        _ => Err("expected log, bh:RATE like bh:0.1, or oscar:STEP like oscar:0.05"),
    }
}

fn steps(text: &str) -> Parsed<Steps> {
    match text {
        "line-search" => Ok(Steps::LineSearch),
        "cross-validation" => Ok(Steps::CrossValidation),
        _ => text
            .parse()
            .map(Steps::Constant)
            .map_err(|_| "expected line-search, cross-validation or a number"),
    }
}
