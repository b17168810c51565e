"""A data frame's columns as the features of a model that the command fitted to a table."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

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
    name, levels = column["name"], column["levels"]
    positions = {_key(level): position for position, level in enumerate(levels)}
    is_missing = series.isna() if hasattr(series, "isna") else series.is_null()
    indicators, unknown = np.zeros((len(series), len(levels))), set()
    for row, (cell, missing) in enumerate(zip(series, is_missing, strict=True)):
        if missing and "fill" not in column:
            raise ValueError(f"the column {name!r} has no value at index {row}")
        key = _key(column["fill"] if missing else cell)
        if key in positions:
            indicators[row, positions[key]] = 1
        elif key != _key(column.get("baseline", "")):
            unknown.add(str(cell))
    if unknown:
        message = f"the column {name!r} has new categories, which add nothing: {sorted(unknown)}"
        warnings.warn(message, UserWarning, stacklevel=5)
    return indicators


def _key(cell: object) -> str:
    """Case and spacing make no new category, nor does the ".0" of a code read as a float."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(str(cell).lower().split())
