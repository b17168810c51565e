//! The problems on which accuracy is measured.

use std::fmt;

use momfit::{LossKind, Penalty, Settings};
use momfit_sim::{Corruption, Dataset, Scenario, Structure, Task};

/// Scenarios that share a task, a penalty and a size.
struct Family {
    task: Task,
    penalty: Penalty,
    /// Rows, columns and non-zeros.
    size: (usize, usize, usize),
    /// Each name, with the oracle's median error over ten seeds in an independent NumPy
    /// implementation, which draws other random numbers.
    scenarios: &'static [(&'static str, f64)],
}

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    Family {
        task: Task::Regression,
        penalty: Penalty::L1,
        size: (1000, 400, 30),
        scenarios: &[
            ("gauss", 0.348), ("t2noise", 0.483), ("cauchy", 0.672), ("t2design", 0.136),
            ("t2", 0.194), ("ar", 0.462), ("rare", 0.815), ("t2+spike1", 0.200),
            ("t2+spike10", 0.212), ("gauss+spike20", 0.394), ("gauss+shift10", 0.369), ("gauss+shift25", 0.417),
            ("gauss+lever10", 0.369), ("gauss+flip10", 0.369), ("gauss+flip20", 0.394), ("gauss+cell5", 0.352),
            ("ar+cluster10", 0.499),
        ],
    },
    Family {
        task: Task::Classification,
        penalty: Penalty::L1,
        size: (1000, 400, 30),
        scenarios: &[
            ("gauss", 0.173), ("t2noise", 0.230), ("t2design", 0.190), ("t2", 0.199),
            ("ar", 0.263), ("imbalanced", 0.566), ("t2+spike1", 0.198), ("t2+spike10", 0.216),
            ("gauss+lever10", 0.191), ("gauss+flip10", 0.191), ("gauss+cell5", 0.180),
        ],
    },
    Family {
        task: Task::Regression,
        penalty: Penalty::Group,
        size: (1000, 400, 30),
        scenarios: &[
            ("gauss", 0.399), ("t2noise", 0.567), ("t2design", 0.145), ("t2+spike10", 0.235),
        ],
    },
    Family {
        task: Task::Regression,
        penalty: Penalty::Tv,
        size: (1000, 400, 30),
        scenarios: &[
            ("gauss", 0.217), ("t2noise", 0.267), ("t2design", 0.064), ("t2+spike10", 0.120),
        ],
    },
    Family {
        task: Task::Classification,
        penalty: Penalty::Slope,
        size: (1000, 400, 30),
        scenarios: &[
            ("gauss", 0.180), ("t2noise", 0.235), ("t2design", 0.206), ("t2+spike10", 0.232),
        ],
    },
    Family {
        task: Task::Regression,
        penalty: Penalty::L1,
        size: (150, 2000, 8),
        scenarios: &[
            ("gauss", 0.854), ("t2+spike10", 1.643), ("gauss+lever10", 0.933), ("gauss+flip10", 0.933),
        ],
    },
    Family {
        task: Task::Regression,
        penalty: Penalty::L1,
        size: (200, 10, 5),
        scenarios: &[
            ("gauss", 0.182), ("rare", 0.677), ("gauss+flip20", 0.219), ("ar+cluster10", 0.326),
        ],
    },
];

/// A scenario and the penalty that is fitted to it.
#[derive(Clone, Copy)]
pub struct Cell {
    pub scenario: Scenario,
    pub penalty: Penalty,
    /// The independent oracle's median error, where it is known.
    pub reference: Option<f64>,
}

impl Cell {
    /// A cell of the usual size, whose truth has the structure that the penalty looks for.
    pub fn new(task: Task, penalty: Penalty, name: &str) -> Self {
        let structure = match penalty {
            Penalty::Group => Structure::Group,
            Penalty::Tv => Structure::Steps,
            _ => Structure::Sparse,
        };
        let scenario = Scenario { task, structure, ..name.parse().expect("a scenario's name") };
        Self { scenario, penalty, reference: None }
    }

    /// The default settings, but for the penalty, its groups, and the loss that labels need.
    pub fn settings(&self, data: &Dataset) -> Settings {
        let loss = match self.scenario.task {
            Task::Regression => LossKind::Huber,
            Task::Classification => LossKind::Logistic,
        };
        let groups = (self.penalty == Penalty::Group).then(|| data.groups.clone());
        Settings { loss, penalty: self.penalty, groups, ..Settings::default() }
    }

    /// What the cells of one table share, such as `regression l1 1000x400`.
    pub fn family(&self) -> String {
        let Scenario { task, n, p, .. } = self.scenario;
        format!("{task} {} {n}x{p}", self.penalty)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.family(), self.scenario)
    }
}

/// The main table.
pub fn standard() -> Vec<Cell> {
    let cells = |family: &'static Family| {
        family.scenarios.iter().map(move |&(name, reference)| {
            let (cell, (n, p, s)) = (Cell::new(family.task, family.penalty, name), family.size);
            Cell {
                scenario: Scenario { n, p, s, ..cell.scenario },
                reference: Some(reference),
                ..cell
            }
        })
    };
    FAMILIES.iter().flat_map(cells).collect()
}

/// Regression with 30% of the rows corrupted.
pub fn heavy() -> Vec<Cell> {
    use Corruption::{Cell, Lever, Shift, Spike};
    ["gauss", "ar"]
        .iter()
        .flat_map(|base| corrupted(base, &[Spike, Shift, Lever, Cell], &[30]))
        .collect()
}

/// Regression with more and more rows corrupted, in every way.
pub fn breakdown() -> Vec<Cell> {
    corrupted("gauss", Corruption::ALL, &[10, 20, 30, 35, 40, 45])
}

fn corrupted(base: &str, kinds: &[Corruption], percents: &[u32]) -> Vec<Cell> {
    let names =
        kinds.iter().flat_map(|kind| percents.iter().map(move |at| format!("{base}+{kind}{at}")));
    names.map(|name| Cell::new(Task::Regression, Penalty::L1, &name)).collect()
}

/// The four estimators of Chinot, Lecué and Lerasle, in their four frameworks.
pub fn paper() -> Vec<Cell> {
    let estimators = [
        (Task::Classification, Penalty::L1),
        (Task::Classification, Penalty::Slope),
        (Task::Regression, Penalty::Group),
        (Task::Regression, Penalty::Tv),
    ];
    let frameworks = ["gauss", "t2noise", "t2design", "t2+spike10"];
    let cells = |(task, penalty)| frameworks.map(|name| Cell::new(task, penalty, name));
    estimators.into_iter().flat_map(cells).collect()
}
