"""Every notebook runs, survives a cell being run twice, and has solutions that are right."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from refresh_tutorials import executed

from neurosim.classroom.tutorials import notebooks

SOLUTION = re.compile(r"<details>.*?```python\n(.*?)```", re.DOTALL)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_a_notebook(path, tmp_path):
    stored = nbformat.read(path, 4)
    assert path.stat().st_size < 1e6
    assert all(cell.execution_count for cell in stored.cells if cell.cell_type == "code")
    cells, unanswered, solved = [], [], []
    for cell in stored.cells:
        if cell.cell_type == "code":
            cells += [new_code_cell(cell.source), new_code_cell(cell.source)]
        elif solution := SOLUTION.search(cell.source):
            unanswered.append(cells[-1])
            cells += [new_code_cell(solution[1]), new_code_cell(cells[-1].source)]
            solved.append(cells[-1])
    executed(new_notebook(cells=cells, metadata=stored.metadata), tmp_path)
    assert len(solved) >= 2
    assert [printed(cell)[:16] for cell in unanswered] == ["Not answered yet"] * len(solved)
    assert [printed(cell) for cell in solved] == ["Right!\n"] * len(solved)


def test_the_doctors_notebook_shows_the_faults_that_it_promises(tmp_path):
    notebook = nbformat.read(notebooks()[5], 4)
    cells = [new_code_cell(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    executed(new_notebook(cells=cells, metadata=notebook.metadata), tmp_path)
    shown = [
        cell.outputs[0].data["text/plain"] for cell in cells if cell.source.endswith("diagnose()")
    ]
    assert " ".join(text.split(":")[0] for text in shown) == (
        "twins linear dead saturated vanishing diverged stalled unfinished"
    )
