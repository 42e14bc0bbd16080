"""Print the tables of docs/speed.md. This is not a test.

    python tests/benchmark.py            both tables
    python tests/benchmark.py peers      or `waits`: one of them

The first start needs the package index. R's MASS is timed if Rscript is installed.
"""

import io
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from homework_support import HOMEWORK, hand_in, new_course, solved
from installing import CLEAN, clone, run
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from support import LESSONS, execute, made_up, read_notebook, tagged

import lda_helpers as lh
from lda_helpers.report.word.exporter import WordExporter

SHAPES = [(300, 4, 3), (10_000, 4, 3), (17_000, 9, 4), (1_000_000, 6, 5)]
PEERS = {
    "lda": [LinearDiscriminantAnalysis(solver=name) for name in ("lsqr", "svd", "eigen")],
    "qda": [QuadraticDiscriminantAnalysis(solver=name) for name in ("eigen", "svd")],
}


def seconds(call, runs=3):
    """The best of at least so many runs."""
    times = []
    while len(times) < runs or sum(times) < 0.5:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def sample(n, p, g):
    """Shuffled rows, with text labels as they come from a file."""
    X, y = made_up(n + p, n, p, g)
    order = np.random.default_rng(0).permutation(n)
    labels = pd.read_csv(io.StringIO(y.iloc[order].to_csv(index=False)))[y.name]
    return X.iloc[order].reset_index(drop=True), labels


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def versus(ours, theirs):
    return f"{theirs / ours:,.1f}x ({1000 * ours:.3g} ms)"


def fit_and_predict(fit, X, y):
    return seconds(lambda: fit(X, y).predict(X))


def mass_seconds(X, y, method):
    script = f"""library(MASS); d <- read.csv(file("stdin"), stringsAsFactors=TRUE)
    X <- as.matrix(d[-1])
    cat(min(replicate(3, system.time({method}(X, d[[1]], CV=TRUE))[["elapsed"]])))"""
    data = pd.concat([y, X], axis=1).to_csv(index=False)
    command = ["Rscript", "-e", script.replace("\n", ";")]
    return float(subprocess.check_output(command, input=data, text=True))


def peers():
    row("Job", "Against", "LDA", "QDA")
    row(*["---"] * 4)
    for n, p, g in SHAPES:
        X, y, cells = *sample(n, p, g), []
        for method, models in PEERS.items():
            theirs = min(fit_and_predict(model.fit, X, y) for model in models)
            cells.append(versus(fit_and_predict(getattr(lh, f"fit_{method}"), X, y), theirs))
        row(f"Fit and predict, {n:,} x {p}, {g} groups", "scikit-learn", *cells)

    def refits(X, y, method):
        return seconds(lambda: cross_val_predict(PEERS[method][0], X, y, cv=LeaveOneOut()))

    others = [(300, "scikit-learn's refits", refits)]
    others += [(200_000, "MASS", mass_seconds)] if shutil.which("Rscript") else []
    for n, name, theirs in others:
        X, y = sample(n, 4, 3)
        cells = [
            versus(seconds(partial(lh.leave_one_out, X, y, m)), theirs(X, y, m)) for m in PEERS
        ]
        row(f"Leave-one-out, {n:,} x 4, 3 groups", name, *cells)


def first_start(folder):
    """From a fresh clone and an empty uv cache, until JupyterLab answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    env = CLEAN | {"UV_CACHE_DIR": str(folder / "cache")}
    where = {"cwd": clone(folder / "clone"), "env": env}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "start.py", *options], **where, **quiet) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        taken = time.perf_counter() - start
        run(sys.executable, "-m", "jupyter_server", "stop", port)
    return taken


def slider():
    """From a new value to the new picture, in lesson 1. The browser's own time comes on top."""
    crabs = lh.load_crabs()
    draw = partial(lh.plots.turning, crabs[["CW", "FL"]], crabs["sp"])
    handle = lh.plots.sliders(draw, angle=[30, 110]).children[-1]
    return seconds(lambda: setattr(handle, "index", 1 - handle.index))


def report(folder, n, p, g):
    """The seconds to read a workbook, to run the template on it, and to export the report."""
    X, y = sample(n, p, g)
    X.round(4).assign(kind=y).to_excel(folder / "a.xlsx", index=False)
    notebook = read_notebook("your_data")
    settings = f"\nFILE, GROUP, PREDICTORS = 'a.xlsx', 'kind', {list(X)}"
    tagged(notebook, "settings")[0].source += settings
    yield "Read a workbook", seconds(lambda: lh.read_table(folder / "a.xlsx"))
    yield "Run a report", seconds(lambda: execute(notebook, folder), runs=2)
    nbformat.write(notebook, folder / "a.ipynb")
    export = partial(run, sys.executable, "-m", "nbconvert", "--to", "word", folder / "a.ipynb")
    yield "Export it as the menu does", seconds(lambda: WordExporter().from_notebook_node(notebook))
    yield "Export it by command", seconds(export, runs=2)


def class_graded(folder):
    new_course(folder)
    for k in range(40):
        hand_in(folder / "submissions" / "hw1" / f"s{k}.ipynb", solved(folder, f"s{k}"))
    grade = partial(run, sys.executable, HOMEWORK / "grade.py", "hw1", "--folder", folder)
    return seconds(grade, runs=1)


def waits():
    row("Wait", "Seconds")
    row("---", "---")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        row("First start", f"{first_start(folder):.0f}")
        for lesson in LESSONS:
            row(f"Run {lesson}", f"{seconds(partial(execute, read_notebook(lesson)), 2):.0f}")
        row("Move a slider", f"{slider():.2g}")
        for n, p, g in [(150, 5, 3), (20_000, 30, 8)]:
            for job, taken in report(folder, n, p, g):
                row(f"{job}, {n:,} x {p}, {g} groups", f"{taken:.2g}")
        row("Grade a class of 40", f"{class_graded(folder / 'homework'):.0f}")


if __name__ == "__main__":
    for part in (peers, waits):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
            print()
