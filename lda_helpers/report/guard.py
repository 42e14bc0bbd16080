"""See that no output on the page comes from earlier data or settings.

A kernel remembers. After an error, the old FILE and X are still there, and later cells would use
them. So just before a cell sets a setting, the old value is deleted and the old outputs are
cleared. That happens even if the cell then turns out to have a syntax error.
"""

import hashlib
import re
from typing import Any
from uuid import uuid4

import pandas as pd

from ..checks.errors import DataError
from .page import KEY, Block, forms
from .settings import NAMES, mend_paths

SETS = re.compile(rf"(?m)^(?:def (?=transform\b)|(?=\w+\s*=(?!=)))({'|'.join(NAMES)})\b")
SHOWS = re.compile(r"\breport\.(part|figure|table)\(")
RUN_ALL = "choose Run > Run All Cells."
NO_DATA = f"No data yet. Correct any red message at the top, then {RUN_ALL}"


def digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


class Guard:
    """Watches one notebook's kernel. A new guard takes the place of an older one."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.stamp: str | None = None  # of the settings and data now in force
        self.cells: dict[str, str] = {}  # for each setting, a digest of the cell that set it
        self._versions: dict[str | None, str] = {}  # the same digests, by the cell's ID
        self.shown: dict[int, list[str]] = {}  # the outputs of each cell
        for callback in list(shell.events.callbacks["pre_run_cell"]):
            if isinstance(older := getattr(callback, "__self__", None), Guard):
                older.withdraw()
                shell.events.unregister("pre_run_cell", callback)
                shell.input_transformers_post.remove(older._rewritten)
        for name in NAMES:
            shell.user_ns.pop(name, None)
        shell.events.register("pre_run_cell", self._before_cell)
        shell.input_transformers_post.append(self._rewritten)

    def _rewritten(self, lines: list[str]) -> list[str]:
        """With no data, a cell of the report only says so. It does not stumble over an old X."""
        cell = "".join(lines)
        if self.stamp is None and SHOWS.search(cell) and "read_data" not in cell:
            return [f"raise __import__('lda_helpers').DataError({NO_DATA!r})\n"]
        return mend_paths(lines)

    def _before_cell(self, info: Any) -> None:
        """Also forget what an earlier version of this cell set, in case a line of it is gone."""
        names, cell_id = SETS.findall(info.raw_cell), getattr(info, "cell_id", None)
        earlier = {self.cells.get(name) for name in names} | {self._versions.pop(cell_id, None)}
        for name in [*names, *(name for name in self.cells if self.cells[name] in earlier)]:
            self.shell.user_ns.pop(name, None)
            self.cells.pop(name, None)
            self.withdraw()
        self.cells |= dict.fromkeys(names, digest(info.raw_cell))
        if names and cell_id:
            self._versions[cell_id] = digest(info.raw_cell)

    def withdraw(self) -> None:
        """End the present run, and clear what it showed."""
        from IPython.display import update_display

        note = forms({"kind": "aside", "text": f"The settings were run again, so {RUN_ALL}"})
        for outputs in self.shown.values():
            for i, output in enumerate(outputs):
                data, metadata = {"text/plain": ""} if i else note, {KEY: {"kind": "cleared"}}
                update_display(data, display_id=output, metadata=metadata, raw=True)
        self.stamp, self.shown = None, {}

    def begin(self, data: Any) -> None:
        """Start a run. The notebook will have these as `data`, and their parts as X and y."""
        self._data, self._state = data, self._fingerprint(data.X, data.y)
        others = data.X_test, data.y_test, data.new
        self.stamp = digest(self._state + "".join(map(contents, others)))

    def check(self) -> None:
        """Refuse to go on unless the settings, X and y are still those of the present run."""
        if self.stamp is None:
            raise DataError(NO_DATA)
        X, y, data = map(self.shell.user_ns.get, ["X", "y", "data"])
        if data is not self._data or self._fingerprint(X, y) != self._state:
            raise DataError(
                "Another cell has changed X, y, data or a setting. Give your own variables other "
                f"names, and change the data only in transform. Then {RUN_ALL}"
            )

    def show(self, block: Block, data: dict[str, Any], **metadata: Any) -> None:
        """Show an output, stamped with its run."""
        from IPython.display import display

        output = uuid4().hex
        self.shown.setdefault(self.shell.execution_count, []).append(output)
        metadata[KEY] = block | {"stamp": self.stamp}
        display(data, display_id=output, metadata=metadata, raw=True)

    def _fingerprint(self, X: object, y: object) -> str:
        settings = [self.shell.user_ns.get(name) for name in NAMES if name != "transform"]
        return "".join(map(contents, [X, y, *settings]))


def contents(value: object) -> str:
    """Text that changes whenever the value does."""
    if not isinstance(value, pd.DataFrame | pd.Series):
        return repr(value)
    return f"{list(pd.DataFrame(value))} {pd.util.hash_pandas_object(value).sum()}"
