"""The examples in the docs and docstrings run, and print what they say."""

import doctest
import os
import pathlib
import re
import subprocess
import sys

import momfit
import pytest

PACKAGE = pathlib.Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "../../docs/python.md"])
def test_a_page_runs_as_one_script(page, tmp_path):
    """Each `print(...)  # text` must print that text."""
    script = "\n".join(re.findall(r"```python\n(.*?)```", (PACKAGE / page).read_text(), re.S))
    environment = os.environ | {"MPLBACKEND": "agg"}
    run = [sys.executable, "-c", script]
    printed = subprocess.check_output(run, cwd=tmp_path, env=environment, text=True)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", script) != []


@pytest.mark.parametrize("thing", [momfit.Penalty, momfit.median_of_means])
def test_docstring_examples(thing):
    results = doctest.testmod(sys.modules[thing.__module__])
    assert results.attempted and not results.failed


@pytest.mark.parametrize("kind", [momfit.Regressor, momfit.Classifier])
def test_every_parameter_is_documented(kind):
    assert set(re.findall(r"^ *(\w+) : ", kind.__doc__, re.M)) >= set(kind().get_params())
