"""Put a figure under the control of sliders, in JupyterLab."""

import inspect
from collections.abc import Callable, Iterable
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np


def sliders(draw: Callable[..., Any], **choices: Iterable[Any]) -> Any:
    """One slider for each keyword. Whenever one moves, `draw` is called with their values.

    `draw` returns the Axes that it drew on. A slider starts at `draw`'s default value.
    """
    import ipywidgets as widgets

    class Panel(widgets.VBox):
        def __repr__(self) -> str:  # what GitHub and a saved notebook show
            return "Run this cell in JupyterLab to get the sliders."

    parameters, controls = inspect.signature(draw).parameters, {}
    for name, values in choices.items():
        options, start = list(values), parameters[name].default
        controls[name] = widgets.SelectionSlider(
            options=options, value=start if start in options else options[0], description=name
        )
        controls[name].layout.width = "600px"
    picture = widgets.Image(format="png", layout={"max_width": "100%", "width": "1000px"})

    def redraw(_: object = None) -> None:
        axes = draw(**{name: control.value for name, control in controls.items()})
        figure, png = np.ravel(axes)[0].figure, BytesIO()
        figure.savefig(
            png, format="png", dpi=100, facecolor="white", pil_kwargs={"compress_level": 1}
        )
        plt.close(figure)
        picture.value = png.getvalue()

    for control in controls.values():
        control.observe(redraw, "value")
    redraw()
    return Panel([picture, *controls.values()])  # after Shift + Enter, the bottom is in view
