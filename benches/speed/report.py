"""Turns the comparison's results into progress lines, a Markdown table and a chart."""

from __future__ import annotations

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from cells import CELLS, CONVEX_PEERS

Result = dict[str, Any]


def parser(description: str) -> argparse.ArgumentParser:
    """The options that every benchmark has."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("filter", nargs="?", default="", help="regular expression on cell names")
    options.add_argument("--out", type=Path, help="the folder whose speed.md gets the results")
    return options


def ratio(result: Result) -> float | None:
    """How many times as fast as the fastest peer momfit is, if both finished."""
    if result["fastest"] is None or "failure" in result["ours"]:
        return None
    return result["peers"][result["fastest"]]["seconds"] / result["ours"]["seconds"]


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(record: Result) -> str:
    if record.get("failure") == "too slow":
        return f"over {figure(1000 * record['limit'])}"
    return record.get("failure") or figure(1000 * record["seconds"])


def _columns(result: Result) -> list[str]:
    peers, times = result["peers"], ratio(result)
    name = result["fastest"] or next(iter(peers), "")
    peer = milliseconds(peers[name]) if name else ""
    return [
        result["cell"],
        milliseconds(result["ours"]),
        peer,
        name,
        figure(times) if times else "",
    ]


def line(result: Result) -> str:
    cell, ours, peer, name, times = _columns(result)
    tolerance = result["ours"].get("tolerance")
    suffix = f"  (our tol {tolerance:.0e})" if tolerance else ""
    return f"{cell:28} ours {ours:>9} ms  peer {peer:>11} ms {name:20} {times:>6}x{suffix}"


def summary(results: list[Result]) -> str:
    smooth = [ratio(r) for r in results if CELLS[r["cell"]].job in CONVEX_PEERS]
    ratios = [value for value in smooth if value]
    if not ratios:
        return ""
    return (
        f"Over the {len(ratios)} cells of smooth losses that both sides finished, the geometric "
        f"mean is {figure(statistics.geometric_mean(ratios))}x, the lowest ratio is "
        f"{figure(min(ratios))}x, and {sum(value >= 2 for value in ratios)} cells reach 2x."
    )


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def publish(folder: Path | None, section: str, text: str) -> None:
    """Replaces what stands between the section's two markers in `speed.md`, or appends it."""
    if folder is None:
        return
    folder.mkdir(parents=True, exist_ok=True)
    page = folder / "speed.md"
    start, end = f"<!-- {section} -->\n", f"<!-- /{section} -->\n"
    before, _, rest = (page.read_text() if page.exists() else "").partition(start)
    page.write_text(f"{before}{start}\n{text}\n\n{end}{rest.partition(end)[2]}")


def _chart(results: list[Result], file: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    ratios = {r["cell"]: value for r in results if (value := ratio(r))}
    names = sorted(ratios, key=ratios.__getitem__)
    values = [ratios[name] for name in names]
    colours = ["#2a6fb0" if v >= 2 else "#9aa5b1" if v >= 1 else "#c8442f" for v in values]
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "momfit", "font.size": 8}):
        chart = Figure(figsize=(7, 0.8 + 0.16 * len(names)), layout="constrained")
        axes = chart.subplots()
        bars = axes.barh(names, [value - 1 for value in values], left=1, color=colours)
        axes.bar_label(bars, [f"{figure(value)}x" for value in values], padding=2)
        axes.axvline(2, color="black", linewidth=0.6, linestyle=":")
        axes.set(xscale="log", xlabel="the fastest peer's time over momfit's (dotted: 2x)")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.margins(x=0.08, y=0.005)
        axes.spines[["top", "right"]].set_visible(False)
        chart.savefig(file, metadata={"Date": None})


def write(fresh: list[Result], folder: Path) -> None:
    """Records these results, and keeps those of the other cells."""
    file = folder / "speed.json"
    earlier = json.loads(file.read_text()) if file.exists() else []
    latest = {result["cell"]: result for result in [*earlier, *fresh]}
    results = [latest[name] for name in CELLS if name in latest]
    header = ["cell", "momfit, ms", "fastest peer, ms", "peer", "ratio"]
    rows = [_columns(result) for result in sorted(results, key=_table_order)]
    publish(folder, "peers", f"{summary(results)}\n\n{table(header, rows)}")
    file.write_text("[\n" + ",\n".join(map(json.dumps, results)) + "\n]\n")
    _chart(results, folder / "speed.svg")


def _table_order(result: Result) -> tuple[int, str]:
    """Cells run design by design, and read better job by job."""
    cell = CELLS[result["cell"]]
    return [other.job for other in CELLS.values()].index(cell.job), cell.kind
