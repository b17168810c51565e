"""A data frame's columns as the features of a model that the command fitted to a table."""

from __future__ import annotations

from typing import Any

import numpy as np

from momfit import _native
from momfit._inputs import Floats, vector


def features(frame: Any, columns: list[dict[str, Any]]) -> Floats:
    """Finds each column by its name, fills its gaps, and turns categories into indicators."""
    headings = {str(heading).strip(): heading for heading in frame.columns}
    if absent := [column["name"] for column in columns if column["name"] not in headings]:
        raise ValueError(f"X lacks the model's columns {absent}")
    encoders = {"number": _numbers, "category": _indicators}
    parts = [encoders[one["kind"]](frame[headings[one["name"]]], one) for one in columns]
    return np.column_stack(parts)


def _numbers(series: Any, column: dict[str, Any]) -> Floats:
    values = vector(series, f"the column {column['name']!r}")
    return np.where(np.isnan(values), column.get("fill", np.nan), values)


def _indicators(series: Any, column: dict[str, Any]) -> Floats:
    levels = column["levels"]
    is_missing = series.isna() if hasattr(series, "isna") else series.is_null()
    cells = [
        column.get("fill", "") if missing else str(cell)
        for cell, missing in zip(series, is_missing, strict=True)
    ]
    known = [*levels, column["baseline"]] if "baseline" in column else levels
    positions = _native.find_levels(known, cells)
    if None in positions:
        row = positions.index(None)
        found = f"the unknown category {cells[row]!r}" if cells[row] else "no value"
        raise ValueError(f"the column {column['name']!r} has {found} at index {row}")
    indicators: Floats = np.equal.outer(np.array(positions), np.arange(len(levels))).astype(float)
    return indicators
