"""The cells of the comparison: which job runs on which design, and who can do it."""

from __future__ import annotations

from dataclasses import dataclass

DESIGNS = {
    "small": (1000, 400),
    "wide": (500, 20_000),
    "tall": (50_000, 200),
    "sparse": (20_000, 50_000),
}


@dataclass(frozen=True)
class Cell:
    """One job on one input. Solvers are named `module.function`, after the folder `solvers`."""

    kind: str  #: fit, path, prox, default or threads
    job: str
    data: str
    peers: tuple[str, ...]  #: the likely winner first, as its time bounds that of the others
    ours: str

    @property
    def name(self) -> str:
        return f"{self.job} {self.kind} {self.data}"

    @property
    def has_tolerance(self) -> bool:
        return self.kind in ("fit", "path")


ADELIE = ("adelie.direct", "adelie.stepped")
GLMNET = ("glmnet.direct", "glmnet.stepped")
SKLEARN = ("sklearn.lasso", "sklearn.gram")

CONVEX_PEERS = {
    "squared l1": (*ADELIE, *SKLEARN, "skglm.descent", *GLMNET),
    "logistic l1": (*ADELIE, "skglm.descent", "sklearn.liblinear", *GLMNET),
    "huber l1": (*ADELIE, "skglm.descent"),
    "squared group": (*ADELIE, "skglm.descent"),
    "logistic group": ADELIE,
    "huber group": (*ADELIE, "skglm.dense_descent"),
    "squared slope": ("sortedl1.hybrid",),
    "logistic slope": ("sortedl1.hybrid",),
    "huber slope": (),  # No peer fits this pair with an intercept.
}
PATH_JOBS = ("squared l1", "logistic l1", "huber l1", "squared group", "squared slope")
#: General-purpose solvers are the only peers of these jobs, and are too slow for larger designs.
GENERAL_PEERS = {
    "quantile l1": ("highs.quantile",),
    "hinge l1": ("highs.hinge",),
    "huber tv-free": ("clarabel.huber_tv",),
}
#: Cells that run only with `--slow`, as their peers take seconds for each tolerance tried.
SLOW = {
    "huber l1 path wide",
    "squared slope path wide",
    "squared slope path tall",
    "logistic l1 path sparse",
    "huber l1 path sparse",
    "logistic group fit sparse",
    "huber group fit sparse",
    "squared slope path sparse",
}
PROX_PEERS = {
    "tv-free noise": ("prox_tv.condat", "prox_tv.taut_string", "prox_tv.hybrid"),
    "tv-free steps": ("prox_tv.condat", "prox_tv.taut_string", "prox_tv.hybrid"),
    "slope noise": ("skglm.sorted_l1",),
}


def _applies(peer: str, kind: str, design: str) -> bool:
    if peer == "sklearn.gram":
        return design in ("small", "tall")
    if peer == "skglm.dense_descent":
        return design != "sparse"
    # A path is already stepped, and liblinear has no warm start.
    return kind == "fit" or not peer.endswith((".stepped", ".liblinear"))


def _peers(job: str, kind: str, design: str) -> tuple[str, ...]:
    peers = [peer for peer in CONVEX_PEERS[job] if _applies(peer, kind, design)]
    if kind == "fit" and design in ("wide", "sparse"):
        # With many columns, working sets and stepping beat a direct fit, at times a hundredfold.
        peers.sort(key=lambda peer: not peer.endswith(("descent", "liblinear", "adelie.stepped")))
        peers.sort(key=lambda peer: not peer.startswith("skglm"))
    return tuple(peers)


def _all_cells() -> list[Cell]:
    cells = [
        Cell(kind, job, design, _peers(job, kind, design), "momfit.erm")
        for design in DESIGNS
        for job in CONVEX_PEERS
        for kind in (("fit", "path") if job in PATH_JOBS else ("fit",))
    ]
    cells += [Cell("fit", job, "small", p, "momfit.erm") for job, p in GENERAL_PEERS.items()]
    cells += [
        Cell("prox", job, length, peers, "momfit.prox")
        for job, peers in PROX_PEERS.items()
        for length in ("1e3", "1e6")
    ]
    return [
        *cells,
        Cell("default", "LassoCV", "clean", ("sklearn.lasso_cv",), "momfit.default"),
        Cell("default", "LassoCV", "dirty", ("sklearn.lasso_cv",), "momfit.default"),
        Cell("default", "sparseLTS", "dirty", ("robusthd.sparse_lts",), "momfit.default"),
        Cell("threads", "two", "clean", ("momfit.default",), "momfit.two_threads"),
        Cell("threads", "two", "large", ("momfit.default",), "momfit.two_threads"),
    ]


CELLS = {cell.name: cell for cell in _all_cells()}
