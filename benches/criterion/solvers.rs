//! Each solver on 1000 x 400 correlated columns, with the laws of the comparison with peers.

use criterion::{Criterion, SamplingMode};
use momfit::faer::MatRef;
use momfit::loss::{Hinge, Huber, Logistic, Quantile, Squared};
use momfit::solve::{Coefficients, Control, DescentAscent, Minmax, Problem, ProxNewton};
use momfit::{Data, Dense, Design, Fitter, Loss, Method, Norm, Penalty, Settings, Solver};
use momfit_sim::Scenario;
use rand_distr::{StandardNormal, StandardUniform, StudentT};

use crate::passes::Passes;
use crate::{draw, norm};

const N: usize = 1000;
const P: usize = 400;
const NON_ZEROS: usize = 30;
const BLOCKS: usize = 250;

/// Targets with heavy-tailed noise, labels, and the scale of that noise.
fn targets(design: &dyn Design) -> (Vec<f64>, Vec<f64>, f64) {
    let mut truth = Coefficients::zeros(P);
    let places = truth.slopes.iter_mut().step_by(P / NON_ZEROS);
    places.zip(draw(StandardNormal, NON_ZEROS, 1)).for_each(|(slope, value)| *slope = value);
    let signal = truth.predict(design);
    let sigma = (signal.iter().map(|s| s * s).sum::<f64>() / N as f64).sqrt() / 3.0;
    let noise = draw(StudentT::new(3.0).expect("3 is positive"), N, 2);
    let label = |(s, u): (&f64, f64)| (1.0 / (1.0 + (-0.5 - s / sigma).exp()) - u).signum();
    let labels = signal.iter().zip(draw(StandardUniform, N, 3)).map(label).collect();
    (signal.iter().zip(noise).map(|(s, e)| s + sigma * e).collect(), labels, sigma)
}

/// The problem at a twentieth of the lambda that would keep all slopes at zero.
fn problem<'a>(data: Data<'a>, loss: &'a dyn Loss, norm: &'a dyn Norm) -> Problem<'a> {
    let problem = Problem::new(data.design, data.targets, loss, norm, 1e6);
    let null = ProxNewton.solve(&problem, None, &Control::default()).expect("it is valid");
    let (mut slopes, mut gradient) = (vec![0.0; N], vec![0.0; P]);
    loss.derivatives(&null.coefficients.predict(data.design), data.targets, &mut slopes);
    data.design.correlate(&slopes, &mut gradient);
    Problem { lambda: norm.dual(&gradient) / (20 * N) as f64, ..problem }
}

pub fn solvers(criterion: Criterion) {
    let scenario = Scenario { n: N, p: P, .."ar".parse().expect("it is a base") };
    let x = scenario.generate(0).expect("it is valid").x;
    let design = Dense::new(MatRef::from_column_major_slice(&x, N, P));
    let (values, labels, sigma) = targets(&design);
    let (values, labels) = (Data::new(&design, &values), Data::new(&design, &labels));
    let huber = Huber::new(Huber::EFFICIENT_DELTA * sigma).expect("sigma is positive");
    let median = Quantile::new(0.5).expect("it is a level");
    let control = Control::default().with_tolerance(1e-6);

    let mut criterion = criterion.with_measurement(Passes::over(&design));
    let mut group = criterion.benchmark_group("solver");
    group.sampling_mode(SamplingMode::Flat);
    let mut time = |name: &str, solve: &dyn Fn() -> bool| {
        group.bench_function(name, |bencher| bencher.iter(|| assert!(solve(), "{name} failed")));
    };

    let losses: [(&str, &dyn Loss, Data<'_>); 5] = [
        ("squared", &Squared, values),
        ("huber", &huber, values),
        ("quantile", &median, values),
        ("logistic", &Logistic, labels),
        ("hinge", &Hinge, labels),
    ];
    for penalty in [Penalty::L1, Penalty::Group, Penalty::Slope, Penalty::TvFree] {
        let norm = norm(penalty, P);
        for (name, loss, data) in losses {
            let problem = problem(data, loss, &*norm);
            let solve = || ProxNewton.solve(&problem, None, &control).is_ok_and(|s| s.converged());
            time(&format!("prox-newton {name} {penalty}"), &solve);
        }
    }

    let l1 = norm(Penalty::L1, P);
    let problem = problem(values, &huber, &*l1);
    let lambda = |k| 20.0 * problem.lambda * 0.01_f64.powf(f64::from(k) / 49.0);
    let lambdas: Vec<f64> = (0..50).map(lambda).collect();
    time("path huber l1", &|| ProxNewton.path(&problem, &lambdas, &control).is_ok());
    time("minmax huber l1", &|| Minmax::new(BLOCKS).solve(&ProxNewton, &problem, &control).is_ok());
    time("descent-ascent huber l1", &|| {
        DescentAscent::new(BLOCKS).solve(&problem, &control).is_ok()
    });
    for &method in Method::ALL {
        let settings = Settings { method, threads: Some(1), ..Settings::default() };
        time(&format!("tuned {method}"), &|| Fitter::new(&settings).fit(values).is_ok());
    }
}
