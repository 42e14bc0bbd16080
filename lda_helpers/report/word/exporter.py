"""The nbconvert exporter: refuse a notebook that is not whole, and overwrite no file."""

import io
import textwrap
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from ...checks.errors import DataError
from ..guard import digest
from ..page import KEY
from ..saving import file_digest, numbered_paths

AGAIN = "Choose Run > Run All Cells, wait until it ends, save, and export again."


class WordExporter(Exporter):
    export_from_notebook = "Word"
    output_mimetype = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        from .document import write  # JupyterLab loads this module at every start, so we wait

        resources = dict(resources or {}, output_extension=".docx")
        on_command_line = "unique_key" in resources
        try:
            title = _title_of_whole(nb)
            _check_files(title["files"], Path(resources.get("metadata", {}).get("path") or ""))
        except DataError as error:
            if on_command_line:  # the reason alone, with no traceback
                raise SystemExit(f"No Word file was made. {error}") from None
            raise DataError(textwrap.fill(str(error), 90)) from None  # its page does not wrap lines
        if on_command_line:
            folder = self.config.FilesWriter.get("build_directory") or resources["metadata"]["path"]
            wanted = Path(folder, f"{resources['unique_key']}.docx")
            free = next(path for path in numbered_paths(wanted) if not path.exists())
            resources["unique_key"] += free.stem.removeprefix(wanted.stem)
        file = io.BytesIO()
        write(nb, title).save(file)
        return file.getvalue(), resources


def _title_of_whole(notebook: Any) -> dict[str, Any]:
    """The title block, if all the outputs come from one run of the settings as they now stand."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if not any("Report()" in cell.source for cell in code):
        raise DataError("Only a copy of the present your_data.ipynb can be exported to Word.")
    outputs = [output for cell in code for output in cell.outputs]
    if errors := [output for output in outputs if output.output_type == "error"]:
        reason = f"{errors[0].ename}: {errors[0].evalue}"
        raise DataError(f"The notebook has an error. Correct it first. {reason}")
    if waiting := [cell for cell in code if cell.execution_count is None]:
        first_line = waiting[0].source.strip().splitlines()[0]
        raise DataError(f"The cell that starts with `{first_line}` was not run. {AGAIN}")
    blocks = [output.metadata[KEY] for output in outputs if KEY in output.get("metadata", {})]
    titles = [block for block in blocks if block["kind"] == "title"]
    if not titles or any(block.get("stamp") != titles[0]["stamp"] for block in blocks):
        raise DataError(
            "Some results are missing, or come from earlier data or settings. Keep all your "
            f"settings in the settings cell. {AGAIN}"
        )
    if not set(titles[0]["cells"]) <= {digest(cell.source) for cell in code}:
        raise DataError(f"The settings were edited after the last run. {AGAIN}")
    return titles[0]


def _check_files(digests: dict[str, str], folder: Path) -> None:
    """A data file need not travel with its notebook. But if it is here, it must be the same."""
    for name, digest_then in digests.items():
        path = folder / Path(name).expanduser()
        if path.is_file() and file_digest(path) != digest_then:
            raise DataError(f"The file '{path.name}' was changed after the last run. {AGAIN}")
