//! Small tables, and short ways to fit them.

use momfit::faer::sparse::{SparseColMat, Triplet};
use momfit::faer::{Mat, MatRef};
use momfit::{
    Data, Dense, Design, Error, Fit, Fitter, LossKind, Method, Penalty, Settings, Sparse,
};
use momfit_sim::{Dataset, Scenario};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Debug)]
pub struct Table {
    pub x: Mat<f64>,
    pub y: Vec<f64>,
    pub weights: Option<Vec<f64>>,
}

impl Table {
    pub fn new(x: Mat<f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self { x, y: y.into_iter().collect(), weights: None }
    }

    pub fn of_columns(columns: &[&[f64]], y: &[f64]) -> Self {
        Self::new(Mat::from_fn(y.len(), columns.len(), |i, j| columns[j][i]), y.to_vec())
    }

    pub fn of(data: &Dataset) -> Self {
        Self::new(
            MatRef::from_column_major_slice(&data.x, data.n, data.p).to_owned(),
            data.y.clone(),
        )
    }

    /// Gaussian columns, and `y = 2 x0 - x1 + noise / 2`.
    pub fn gaussian(n: usize, p: usize, seed: u64) -> Self {
        let mut draw = Draws::new(seed);
        let x = Mat::from_fn(n, p, |_, _| draw.normal());
        let y: Vec<f64> =
            (0..n).map(|i| 2.0 * x[(i, 0)] - x[(i, 1)] + 0.5 * draw.normal()).collect();
        Self::new(x, y)
    }

    /// The same rows, with the signs of the targets if `loss` is for labels.
    pub fn for_loss(mut self, loss: LossKind) -> Self {
        if loss.classifies() {
            self.y.iter_mut().for_each(|y| *y = if *y > 0.0 { 1.0 } else { -1.0 });
        }
        self
    }

    pub fn rows(&self, rows: &[usize]) -> Self {
        let x = Mat::from_fn(rows.len(), self.x.ncols(), |i, j| self.x[(rows[i], j)]);
        Self::new(x, rows.iter().map(|&i| self.y[i]))
    }

    pub fn weighted(self, weights: impl IntoIterator<Item = f64>) -> Self {
        Self { weights: Some(weights.into_iter().collect()), ..self }
    }

    pub fn dense(&self) -> Dense<'_> {
        Dense::new(self.x.as_ref())
    }

    pub fn data<'a>(&'a self, design: &'a dyn Design) -> Data<'a> {
        Data { design, targets: &self.y, weights: self.weights.as_deref() }
    }

    pub fn try_fit(&self, settings: &Settings) -> Result<Fit, Error> {
        Fitter::new(settings).fit(self.data(&self.dense()))
    }

    #[track_caller]
    pub fn fit(&self, settings: &Settings) -> Fit {
        self.try_fit(settings).unwrap_or_else(|error| panic!("{}: {error}", name(settings)))
    }

    pub fn with_sparse<T>(&self, work: impl FnOnce(&dyn Design) -> T) -> T {
        let (n, p) = self.x.shape();
        let cells = (0..p).flat_map(|j| (0..n).map(move |i| Triplet::new(i, j, self.x[(i, j)])));
        let entries: Vec<_> = cells.filter(|cell| cell.val != 0.0).collect();
        let matrix = SparseColMat::<usize, f64>::try_new_from_triplets(n, p, &entries).unwrap();
        work(&Sparse::from_columns(matrix.as_ref()).unwrap())
    }

    #[track_caller]
    pub fn fit_sparse(&self, settings: &Settings) -> Fit {
        self.with_sparse(|design| Fitter::new(settings).fit(self.data(design))).unwrap()
    }

    /// No number of the fit is NaN, and it claims convergence only with a gap to match.
    #[track_caller]
    pub fn assert_sound(&self, fit: &Fit, settings: &Settings) {
        let scalars = [
            fit.predictor.intercept,
            fit.lambda,
            fit.relaxation,
            fit.objective,
            fit.residual_scale,
        ];
        let optional =
            [fit.delta, fit.dual_gap, fit.held_out_error, fit.null_error, fit.margin, fit.step];
        let rows = [&fit.predictor.coefficients, &fit.residuals, &fit.outlier_scores, &fit.depths];
        let mut numbers =
            scalars.iter().chain(optional.iter().flatten()).chain(rows.into_iter().flatten());
        assert!(numbers.all(|x| x.is_finite()), "{}: {fit:?}", name(settings));

        // Rounding is relative to the null model's objective, which no row's loss at 0 is under.
        let loss = Settings { delta: fit.delta, ..settings.clone() }.build_loss().unwrap();
        let mut losses = vec![0.0; self.y.len()];
        loss.values(&vec![0.0; self.y.len()], &self.y, &mut losses);
        let allowed = 1.01 * settings.tolerance * fit.objective
            + 1e-12 * losses.into_iter().fold(0.0, f64::max);
        let is_honest = !fit.converged() || fit.dual_gap.is_none_or(|gap| gap <= allowed);
        assert!(is_honest, "{}: {:?} of {}", name(settings), fit.dual_gap, fit.objective);
    }

    pub fn predictions(&self, fit: &Fit) -> Vec<f64> {
        fit.predictor.predict(&self.dense()).unwrap()
    }
}

pub struct Draws(pub ChaCha8Rng);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }
}

pub fn scenario(name: &str, (n, p, s): (usize, usize, usize)) -> Scenario {
    Scenario { n, p, s, ..name.parse().unwrap() }
}

pub fn auto() -> Settings {
    Settings { threads: Some(1), ..Settings::default() }
}

pub fn by(method: Method, loss: LossKind) -> Settings {
    Settings { method, loss, ..auto() }
}

/// `erm` on unscaled columns, solved tightly.
pub fn plain(loss: LossKind, lambda: f64) -> Settings {
    Settings { lambda: Some(lambda), standardize: false, tolerance: 1e-12, ..by(Method::Erm, loss) }
}

/// `settings` under `penalty` on an even number `p` of columns.
pub fn penalized(settings: Settings, penalty: Penalty, p: usize) -> Settings {
    Settings {
        penalty,
        groups: Some((0..p).map(|j| j / 2).collect()),
        shape: Some((2, p / 2)),
        ..settings
    }
}

pub fn name(settings: &Settings) -> String {
    format!("{} {} {}", settings.method, settings.loss, settings.penalty)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], tolerance: f64, context: &str) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{context}: found {found:?}, expected {expected:?}"
    );
}
