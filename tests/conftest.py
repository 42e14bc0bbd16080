import os

import matplotlib
import pytest
from jupyter_lab import lab, visit  # noqa: F401 (fixtures)

import lda_helpers as lh

matplotlib.use("Agg")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the kernels that the tests start


@pytest.fixture
def penguins():
    table = lh.load_penguins()
    return table.iloc[:, 3:].copy(), table["species"]


@pytest.fixture
def crabs():
    table = lh.load_crabs()
    return table.iloc[:, 3:].copy(), table["sp"]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
