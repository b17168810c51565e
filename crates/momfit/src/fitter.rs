//! The way in: from settings and data to a fit.

use momfit_loss::{Loss, Target};
use momfit_norm::Norm;
use momfit_solve::{Control, Design, Observer, Problem, ProxNewton, SolveError, Solver};

use crate::rows::finite;
use crate::units::Units;
use crate::{
    Classes, Erm, Error, Estimator, Fit, Label, Lambdas, LossKind, Method, PathPoint, SettingError,
    Settings, Task,
};

/// The rows to fit.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    /// One row an observation.
    pub design: &'a dyn Design,
    /// One a row; -1 or 1 under a loss for labels.
    pub targets: &'a [f64],
    /// One a row, or 1 each. A row of weight 0 is as good as absent.
    pub weights: Option<&'a [f64]>,
}

impl<'a> Data<'a> {
    /// Rows of equal weight.
    pub fn new(design: &'a dyn Design, targets: &'a [f64]) -> Self {
        Self { design, targets, weights: None }
    }
}

/// Fits what some [`Settings`] describe, with any part replaced by the caller's own.
#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    settings: &'a Settings,
    loss: Option<&'a dyn Loss>,
    norm: Option<&'a dyn Norm>,
    solver: Option<&'a dyn Solver>,
    estimator: Option<&'a dyn Estimator>,
    observer: Option<&'a dyn Observer>,
}

impl<'a> Fitter<'a> {
    /// The fitter with the built-in parts that `settings` name.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, loss: None, norm: None, solver: None, estimator: None, observer: None }
    }

    /// Uses this loss. Every method but `erm` tunes it [to the residual scale](Loss::at_scale),
    /// unless the settings have a `delta`.
    #[must_use]
    pub fn loss(self, loss: &'a dyn Loss) -> Self {
        Self { loss: Some(loss), ..self }
    }

    /// Uses this norm.
    #[must_use]
    pub fn norm(self, norm: &'a dyn Norm) -> Self {
        Self { norm: Some(norm), ..self }
    }

    /// Uses this convex solver.
    #[must_use]
    pub fn solver(self, solver: &'a dyn Solver) -> Self {
        Self { solver: Some(solver), ..self }
    }

    /// Uses this estimator.
    #[must_use]
    pub fn estimator(self, estimator: &'a dyn Estimator) -> Self {
        Self { estimator: Some(estimator), ..self }
    }

    /// Reports progress to this observer, which may cancel the fit.
    #[must_use]
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Fits numbers, or the labels -1 and 1.
    pub fn fit(&self, data: Data<'_>) -> Result<Fit, Error> {
        self.in_pool(|| self.fit_here(data))
    }

    /// Fits classes: the second against the first if there are two, else each against the rest.
    pub fn fit_classes(
        &self,
        design: &dyn Design,
        classes: &Classes,
        weights: Option<&[f64]>,
    ) -> Result<Vec<Fit>, Error> {
        let loss = self.settings.loss;
        if !self.loss.map_or(loss.classifies(), |loss| loss.target() == Target::Label) {
            return Err(SettingError::NotForClasses { loss }.into());
        }
        // Bad settings and weights are reported as such, before classes are counted with them.
        let targets = classes.against_rest(0);
        self.with_task(Data { design, targets: &targets, weights }, |_, _| Ok(()))?;
        self.check_counts(classes, weights)?;
        let count = classes.labels().len();
        let fit =
            |class| self.fit_here(Data { design, targets: &classes.against_rest(class), weights });
        self.in_pool(|| {
            crate::threads::map(self.settings.threads, usize::from(count == 2)..count, fit)
        })
    }

    /// Fits `erm` at each of `lambdas`, whatever method and lambda the settings have.
    pub fn path(&self, data: Data<'_>, lambdas: Lambdas<'_>) -> Result<Vec<PathPoint>, Error> {
        lambdas.check()?;
        let settings = Settings { method: Method::Erm, lambda: None, ..self.settings.clone() };
        let trace = |task: &Task<'_>, units: &Units| {
            let given: Vec<f64>;
            let scaled = match lambdas {
                Lambdas::Given(all) => {
                    given = all.iter().map(|lambda| finite(lambda / units.slope)).collect();
                    Lambdas::Given(&given)
                }
                automatic => automatic,
            };
            let mut path = Erm::path(task, scaled)?;
            path.iter_mut().for_each(|point| point.restore(units));
            if let Lambdas::Given(all) = lambdas {
                path.iter_mut().zip(all).for_each(|(point, &lambda)| point.lambda = lambda);
            }
            Ok(path)
        };
        self.in_pool(|| Fitter { settings: &settings, ..*self }.with_task(data, trace))
    }

    fn fit_here(&self, data: Data<'_>) -> Result<Fit, Error> {
        self.with_task(data, |task, units| {
            if task.classifies() {
                let indices = task.targets.iter().map(|&y| usize::from(y > 0.0)).collect();
                let classes = Classes::new(vec![Label::Number(-1.0), Label::Number(1.0)], indices)?;
                self.check_counts(&classes, data.weights)?;
            }
            let estimator = self.estimator.unwrap_or(self.settings.method.estimator());
            let estimate = match crate::constant::constant_fit(task)? {
                Some(estimate) => estimate,
                None => estimator.estimate(task)?,
            };
            let is_huber = self.loss.is_none() && self.settings.loss == LossKind::Huber;
            let delta = is_huber.then(|| crate::fit::delta(task, units, estimate.loss_scale));
            Ok(Fit { delta, ..Fit::new(task, units, estimate)? })
        })
    }

    /// Checks everything but the design's entries, and runs `work` on the task that results.
    pub(crate) fn with_task<T>(
        &self,
        data: Data<'_>,
        work: impl FnOnce(&Task<'_>, &Units) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (settings, design) = (self.settings, data.design);
        settings.validate()?;
        let built_norm =
            self.norm.is_none().then(|| settings.build_norm(design.ncols())).transpose()?;
        let norm = self.norm.or(built_norm.as_deref()).expect("one of the two is set");
        let unscaled_loss = settings.build_loss()?;
        let problem =
            Problem::new(design, data.targets, self.loss.unwrap_or(&*unscaled_loss), norm, 0.0);
        Problem { weights: data.weights, ..problem }.check()?;
        settings.folds.check(design.nrows())?;

        let weights = relative_weights(data);
        let units = match self.loss {
            Some(_) => Units::UNCHANGED,
            None => Units::new(settings, data.targets, &weights),
        };
        let built_loss = settings.loss_in_units_of(units.unit)?;
        let loss = self.loss.unwrap_or(&*built_loss);
        let is_fixed =
            settings.delta.is_some() || (self.loss.is_some() && settings.method == Method::Erm);
        let (default_solver, control) = (ProxNewton, Control::default());
        let task = Task {
            settings,
            design,
            targets: &units.apply(data.targets),
            weights: &weights,
            loss,
            tunes_loss: !is_fixed && loss.at_scale(1.0).is_some(),
            norm,
            lambda: settings.lambda.map(|lambda| finite(lambda / units.slope)),
            ridge: finite(settings.ridge * (units.unit / units.slope)),
            solver: self.solver.unwrap_or(&default_solver),
            control: Control {
                tolerance: settings.tolerance,
                max_iterations: settings.max_iterations.unwrap_or(control.max_iterations),
                observer: self.observer,
            },
        };
        match (settings.blocks, task.rows()) {
            (_, 0) => Err(SolveError::NoRows.into()),
            (Some(blocks), rows) if blocks > rows => {
                Err(SettingError::Blocks { blocks, rows }.into())
            }
            _ => work(&task, &units),
        }
    }

    fn check_counts(&self, classes: &Classes, weights: Option<&[f64]>) -> Result<(), Error> {
        // To choose lambda, a class must be in the folds that fit and in one that scores.
        let needed = if self.settings.lambda.is_some() { 1 } else { 2 };
        let counts = classes.counts(weights);
        if counts.len() >= 2 && counts.iter().all(|&count| count >= needed) {
            return Ok(());
        }
        let counts = classes.labels().iter().cloned().zip(counts).collect();
        Err(Error::Classes { counts, needed })
    }

    pub(crate) fn in_pool<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.settings.validate()?;
        crate::threads::install(self.settings.threads, work)
    }
}

/// The weights over the largest of them, so that no sum of them overflows.
fn relative_weights(data: Data<'_>) -> Vec<f64> {
    let Some(weights) = data.weights else { return vec![1.0; data.targets.len()] };
    let largest = weights.iter().copied().fold(0.0, f64::max);
    weights.iter().map(|weight| weight / largest).collect()
}
