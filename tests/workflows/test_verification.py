import platform
from datetime import date

import pytest

from rocviewer import __main__ as entry
from rocviewer import __version__
from rocviewer.cli.verify import verify
from rocviewer.core import intervals
from rocviewer.render import text
from rocviewer.support import log
from rocviewer.workflows import examples
from rocviewer.workflows.licences import installed_components
from tests.support import pdf_pages


def test_a_sound_installation_passes_on_one_page(tmp_path):
    assert verify(["--pdf", str(tmp_path / "v.pdf")]) == 0
    (page,) = pdf_pages((tmp_path / "v.pdf").read_bytes())
    for words in ("PASSED", __version__, platform.node(), date.today().isoformat(), "0.893171 0.893171", "74.3–93.2%"):
        assert words in page


def test_a_check_of_several_figures_fails_on_any_one():
    def passes(*values):
        return examples.Check("", *examples._decimal("", "0.50, 12", *values)).passed

    assert passes(0.504, 12)
    assert [passes(0.506, 12), passes(0.5, 13), passes(0.5, None)] == [False] * 3


@pytest.mark.parametrize(
    "sabotage",
    [
        lambda patch, _: patch.setattr(intervals, "normal_quantile", lambda _: 2.1),
        lambda patch, folder: patch.setattr(examples, "resource", lambda *_: folder / "lost"),
        lambda patch, _: patch.setattr(text.Paragraph, "draw", lambda *_: None),
    ],
    ids=["wrong statistics", "a lost file", "a PDF without text"],
)
def test_verification_can_fail(monkeypatch, tmp_path, capsys, sabotage):
    sabotage(monkeypatch, tmp_path)
    assert verify([]) == 1
    assert "FAILED" in capsys.readouterr().out


def test_every_part_has_a_licence_text():
    texts = {component.name: component.text for component in installed_components()}
    assert {"Python", "numpy", "pandas", "pyqtgraph", "Inter (font)"} <= set(texts)
    assert "pytest" not in texts
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["Qt and PySide6"]
    assert all(texts.values())


def test_an_unexpected_fault_on_the_command_line_goes_to_the_log(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(log, "log_path", lambda: tmp_path / "errors.log")
    monkeypatch.setattr(entry, "_dispatch", lambda _: 1 / 0)
    assert entry.main() == 1
    assert "Traceback" not in capsys.readouterr().err
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text()
