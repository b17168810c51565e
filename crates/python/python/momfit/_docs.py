"""The part of the docstring that both estimators have."""

PARAMETERS = """
    penalty : str, Penalty or Norm, default="l1"
        "l1", "slope", "group", "sparse-group", "tv", "tv-free", "fused", "l2", "nuclear", or an
        object with the methods of `momfit.Norm`.
    method : {"auto", "mom", "mom-gda", "tournament", "erm"}, default="auto"
        "auto" starts from minmax median-of-means pilots and refits on the rows that they trust.
        "mom" and "mom-gda" fit the minmax estimator, "tournament" plays a median-of-means
        tournament, and "erm" minimizes the objective with no protection from outliers.
    alpha : float, optional
        The strength of the penalty. Chosen from the data if None.
    n_blocks : int, optional
        The number of blocks of the median of means. Chosen from the data if None.
    delta : float, optional
        Where the Huber loss turns linear, in the units of y; 1.345 residual scales if None.
    quantile : float, default=0.5
        The level of the quantile loss.
    groups : array-like of shape (n_features,), optional
        A label for each column, for "group" and "sparse-group".
    penalty_weights : array-like, optional
        A weight for each column ("l1"), rank ("slope") or group (by rising label).
    l1_ratio : float, default=0.5
        The share of the L1 norm in "sparse-group" and "fused".
    shape : (int, int), optional
        For "nuclear": the matrix that the coefficients fill, column by column.
    ridge : float, default=0.0
        Adds `ridge / 2 * |coef|^2` to the objective.
    standardize : bool, default=True
        Whether the penalty sees scaled columns. `coef_` is in the units of X either way.
    fit_intercept : bool, default=True
        Whether to fit an intercept, which is never penalized.
    tol : float, default=1e-7
        The duality gap at which a solve has converged, as a share of its objective.
    random_state : int, RandomState, Generator or None, default=0
        The seed of blocks and folds.
    n_jobs : int, optional
        The number of threads, -1 for all cores. It never changes the result.
    cv : int, splitter or iterable of (train, test), default=5
        The folds on which unset parameters are chosen.
    one_standard_error : bool, default=False
        Whether to take the simplest fit within one standard error of the best.
    relaxation : float, optional
        The share of alpha kept by a second fit on the structure that the first one found.
        If None it is 1, for no second fit, unless "auto" is choosing alpha too.
    slope_sequence : str or dict, default="log"
        The weights of "slope": "log", `{"benjamini-hochberg": {"rate": 0.1}}` or
        `{"oscar": {"step": 0.01}}`.
    block_rule : {"cross-validation", "lepski"}, default="cross-validation"
        How "mom" chooses `n_blocks`.
    steps : {"line-search", "cross-validation"} or float, default="line-search"
        The step sizes of "mom-gda".
    max_iter : int, optional
        The most iterations of one solve.
    verbose : bool, default=False
        Whether to show progress on standard error.

    Attributes
    ----------
    coef_, intercept_ : ndarray
        The model, in the shapes of scikit-learn's linear models.
    alpha_, n_blocks_, delta_, relaxation_ : number or None
        The settings that were used. With three or more classes, an array with one for each.
    margin_, step_, tournament_ : float, float and str, or None
        How far the best challenger found still beats a minmax fit; the last step of "mom-gda";
        and an account of the tournament. With three or more classes, one for each.
    outlier_score_ : ndarray of shape (n_samples,)
        How suspect each training row is; higher is more so.
    outlier_mask_ : ndarray of shape (n_samples,)
        True for the rows that are flagged as outliers.
    converged_ : bool
        Whether the last convex solve reached `tol`.
    dual_gap_ : float or None
        A bound on how far that solve's objective is above the optimum. "mom-gda" has none.
    n_iter_ : int
        The iterations of that solve.
    cv_results_ : dict of arrays, or None
        The candidates that cross-validation compared, ready for `pandas.DataFrame`. With three
        or more classes, a list with one for each.
    path_ : Path or None
        The fits on all rows along the alphas that were tried; likewise a list for many classes.
    n_features_in_, feature_names_in_
        The number of columns, and their names if X had any.
"""
