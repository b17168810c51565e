//! Every design against the matrix that it stands for.

use momfit_norm::Vectors;
use momfit_solve::faer::Mat;
use momfit_solve::{Dense, Design, Problem, Span, Sparse};

use crate::common::{Data, assert_close, compress, losses, norms, solve};

/// Mostly zeros, and exact in single precision.
fn matrix(n: usize, p: usize) -> Mat<f64> {
    let x = Data::new(n, p, 1).x;
    Mat::from_fn(n, p, |i, j| if x[(i, j)].abs() > 1.5 { f64::from(x[(i, j)] as f32) } else { 0.0 })
}

fn assert_is(design: &dyn Design, x: &Mat<f64>) {
    let (n, p) = x.shape();
    assert_eq!((design.nrows(), design.ncols()), (n, p));
    let close = |found: &[f64], expected: &Mat<f64>| {
        (0..found.len()).all(|i| (found[i] - expected[(i, 0)]).abs() < 1e-9)
    };
    let (v, t) =
        (Mat::from_fn(n, 1, |i, _| (i as f64).sin()), Mat::from_fn(p, 1, |j, _| (j % 3) as f64));
    let (mut products, mut predictions) = (vec![1.0; p], vec![1.0; n]);
    design.correlate(v.col_as_slice(0), &mut products);
    design.multiply(t.col_as_slice(0), &mut predictions);
    assert!(close(&products, &(x.transpose() * &v)) && close(&predictions, &(x * &t)));
    let mut seen = Mat::<f64>::zeros(n, p);
    design
        .visit(0..p, &mut |j, column| column.entries().for_each(|(i, value)| seen[(i, j)] = value));
    assert!((seen - x).norm_max() < 1e-12);
}

#[test]
fn all_layouts_agree_when_scaled_combined_or_cut() {
    let x = matrix(301, 11);
    let (transposed, single) =
        (x.transpose().to_owned(), Mat::from_fn(301, 11, |i, j| x[(i, j)] as f32));
    let (by_columns, by_rows, reversed) =
        (compress(&x), compress(&transposed), x.reverse_rows().to_owned());
    let designs: [&dyn Design; 6] = [
        &Dense::new(x.as_ref()),
        &Dense::new(transposed.transpose()),
        &Dense::new(reversed.reverse_rows()),
        &Dense::new(single.as_ref()),
        &Sparse::from_columns(by_columns.as_ref()).unwrap(),
        &Sparse::from_rows(by_rows.as_ref().transpose()).unwrap(),
    ];
    let centres: Vec<f64> = (0..11).map(|j| f64::from(j % 2)).collect();
    let scales: Vec<f64> = (0..11).map(|j| f64::from(j % 4 + 1)).collect();
    let scale = |x: &Mat<f64>| Mat::from_fn(301, 11, |i, j| (x[(i, j)] - centres[j]) / scales[j]);
    let mut basis = Vectors::units([4]);
    basis.push([(0, 1.0), (2, -2.0)]);
    let combined = Mat::from_fn(301, 2, |i, k| [x[(i, 4)], x[(i, 0)] - 2.0 * x[(i, 2)]][k]);
    for design in designs {
        assert_is(design, &x);
        assert_is(&*design.scaled(&centres, &scales), &scale(&x));
        assert_is(&*design.scaled(&centres, &scales).scaled(&centres, &scales), &scale(&scale(&x)));
        assert_is(
            &*Span::new(design, &Vectors::units(0..11)).scaled(&centres, &scales),
            &scale(&x),
        );
        assert_is(&Span::new(design, &basis), &combined);
        assert_is(
            &*design.select_rows(&[9, 2, 300]),
            &Mat::from_fn(3, 11, |i, j| x[([9, 2, 300][i], j)]),
        );
    }
}

#[test]
fn sparse_and_dense_fits_agree() {
    let (x, data) = (matrix(120, 40), Data::new(120, 40, 1));
    let compressed = compress(&x);
    let (dense, sparse) =
        (Dense::new(x.as_ref()), Sparse::from_columns(compressed.as_ref()).unwrap());
    for (loss_name, loss) in losses() {
        for (norm_name, norm) in norms(40) {
            let problem = Problem::new(&dense, data.targets(&*loss), &*loss, &*norm, 0.02);
            let found = solve(&Problem { design: &sparse, ..problem }).objective;
            assert_close(
                found,
                solve(&problem).objective,
                1e-6,
                &format!("{loss_name} {norm_name}"),
            );
        }
    }
}
