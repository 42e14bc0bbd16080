"""Run a student's code so that it can read the lesson's variables, but cannot change them.

This guards against accidents. It is no sandbox: the code can still write files, for example.
"""

import ast
import pickle
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from types import FunctionType, ModuleType
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

FILENAME = "<your code>"
TABLE_OPTIONS = ["precision", "float_format", "max_rows", "max_columns", "max_colwidth", "width"]


def run_apart(code: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Run the code on copies of the variables that it names, and give back its own variables.

    As in any cell, a value on the last line is displayed.
    """
    from IPython.display import display

    own = _copies({name: variables[name] for name in re.findall(r"\w+", code) if name in variables})
    tree = ast.parse(code, FILENAME)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with _settings_kept([value for value in variables.values() if isinstance(value, ModuleType)]):
        exec(compile(tree, FILENAME, "exec"), own)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), FILENAME, "eval"), own)
            if value is not None:
                display(value)
    return own


def _copies(variables: dict[str, Any]) -> dict[str, Any]:
    """By pickle, because a `deepcopy` of a table shares its row and column labels."""
    copies = {}
    for name, value in variables.items():
        if isinstance(value, ModuleType | FunctionType | type):
            copies[name] = value
        else:
            with suppress(Exception):  # what cannot be copied, such as an open file, stays out
                copies[name] = pickle.loads(pickle.dumps(value))
    return copies


@contextmanager
def _settings_kept(modules: list[ModuleType]) -> Iterator[None]:
    """Undo `np.mean = 3`, and any change to how tables, numbers, figures and warnings show."""
    contents = [(vars(module), dict(vars(module))) for module in modules]
    options = [x for o in TABLE_OPTIONS for x in (f"display.{o}", pd.get_option(f"display.{o}"))]
    look = dict(dict.items(matplotlib.rcParams))
    del look["backend"], look["interactive"]  # the first figure sets these, for all later ones
    try:
        with pd.option_context(*options), np.printoptions(), warnings.catch_warnings(), chdir("."):
            yield
    finally:
        matplotlib.rcParams.update(look)
        for present, earlier in contents:
            present.update(earlier)
