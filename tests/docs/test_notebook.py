import nbformat
import pytest
from nbclient import NotebookClient

from manual import ROOT


@pytest.mark.slow
def test_the_example_notebook_runs(db, rows, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSTAB_DB", str(db))
    notebook = nbformat.read(ROOT / "examples" / "speeches.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    def shown(call):
        cell = next(each for each in notebook.cells if f"wordstab.{call}(" in each.source)
        return cell.outputs[-1].data

    first, *_ = rows(
        "select word from contrasts where contrast = 'trend' order by q_value >= 0.05, change desc"
    )
    assert f">{first['word']}</td>" in shown("contrast")["text/html"]
    assert "Mean stability" in shown("train")["text/html"] and "image/png" in shown("plot")
    report = shown("report")["text/markdown"]
    assert first["word"] in report and "in memory" in report
