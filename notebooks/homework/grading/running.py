"""Run a student's code in a kernel of its own. A run that is stored is not done again."""

import hashlib
import json
import os
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellTimeoutError
from nbformat import NotebookNode
from nbgrader.preprocessors import Execute, LimitOutput

from .submission import CannotMark

Outputs = list[list[NotebookNode]]  # for each cell


class Runner:
    def __init__(self, tests: Path, store: Path, timeout: int) -> None:
        self.tests, self.store, self.timeout = tests, store, timeout
        self._stopped = False
        self._starting = threading.Lock()  # two kernels that start together can pick one port
        self._tests = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(tests.glob("*.py")))))

    def stop(self) -> None:
        """After Ctrl+C: start no more cells."""
        self._stopped = True

    def run(self, code: list[str], student_id: str) -> Outputs:
        fingerprint = self._tests.copy()
        fingerprint.update(json.dumps([code, student_id]).encode())
        path = self.store / f"{fingerprint.hexdigest()[:24]}.json"
        with suppress(FileNotFoundError, ValueError):  # not run yet, or stored only in part
            return nbformat.from_dict(json.loads(path.read_bytes()))
        outputs = self._execute(code, student_id)
        # A missing package may be installed later. On Windows, Ctrl+C can reach the kernel too.
        errors = {output.get("ename") for cell in outputs for output in cell}
        if not errors & {"ModuleNotFoundError", "KeyboardInterrupt"}:
            self.store.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(outputs), encoding="utf-8")
        return outputs

    def _execute(self, code: list[str], student_id: str) -> Outputs:
        self._check_not_stopped()
        ensure_event_loop(prefer_selector_loop=True)  # the one that pyzmq needs on Windows
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, code)))
        kernel = Execute(
            kernel_name="python3",
            timeout=self.timeout,
            interrupt_on_timeout=False,  # stop, so that a slow cell is not a zero
            on_cell_start=self._check_not_stopped,
            shutdown_kernel="immediate",
            extra_arguments=["--IPKernelApp.log_level=ERROR"],  # a readable report
        )
        kernel.nb = notebook
        # The hidden tests need the ID, and must be found even after a student's %cd.
        paths = os.pathsep.join(filter(None, [str(self.tests), os.environ.get("PYTHONPATH")]))
        settings = {"HOMEWORK_STUDENT_ID": student_id, "PYTHONPATH": paths}
        settings["OPENBLAS_NUM_THREADS"] = "1"  # other notebooks run beside this one
        try:
            with (
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
                ExitStack() as turn,
            ):
                turn.enter_context(self._starting)
                kernel.on_notebook_start = lambda **_: turn.close()
                kernel.execute(cwd=scratch, env=os.environ | settings)
        except CellTimeoutError as error:
            reason = f"A cell ran for more than {self.timeout} seconds. Look for an endless loop."
            raise CannotMark(reason) from error
        except Exception as error:  # whatever one notebook does, the others are graded
            raise CannotMark(f"The notebook did not finish: {error}") from error
        LimitOutput().preprocess(notebook, {})
        # nbgrader would give 0 for a mere warning.
        return [[o for o in c.outputs if o.get("name") != "stderr"] for c in notebook.cells]

    def _check_not_stopped(self, **_: object) -> None:
        if self._stopped:
            raise CannotMark("Stopped.")
