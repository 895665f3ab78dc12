"""What the menus hold."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from rocviewer.core.summaries import Span
from rocviewer.gui.markup import menu_text
from rocviewer.gui.menus import Entry, Submenu
from rocviewer.gui.theme import THEMES
from rocviewer.workflows.exporting import missing_for
from rocviewer.workflows.samples import SAMPLES

if TYPE_CHECKING:
    from rocviewer.gui.main_window import MainWindow

FIGURE_NAMES = {
    "roc": "&ROC curves",
    "distribution": "Score &distribution",
    "precision-recall": "Pre&cision–recall curves",
    "forest": "&Forest plot of AUCs",
    "by-threshold": "Rates by &threshold",
    "screened": "&Per 1,000 screened",
    "subgroups": "&Subgroups' curves",
    "validation": "&Both files' curves",
}


def menu_layout(window: "MainWindow") -> list[Submenu]:
    session, opener, exporter, commands = window.session, window.opener, window.exporter, window.commands

    def is_open() -> bool:
        return session.is_open

    def has_test() -> bool:
        return session.has_test

    def can_draw(kind: str) -> bool:
        return has_test() and missing_for(kind, session.project) is None

    def fill_recent(menu: QMenu) -> None:
        menu.clear()
        for path in opener.recent():
            menu.addAction(menu_text(str(path)), partial(opener.open_path, path))
        menu.addSeparator()
        menu.addAction("&Clear the list", opener.clear_recent).setEnabled(bool(opener.recent()))

    def partial_area(span: Span, where: str) -> Entry:
        def is_on() -> bool:
            return getattr(session.project.settings.partial, "axis", None) == span.axis

        return Entry(span.axis, f"Partial AUC at {where}", partial(commands.toggle_span, span), (), has_test, is_on)

    def per_figure(verb: str, ending: str = "") -> list[Entry]:
        run = exporter.save_figure if verb == "save" else exporter.copy_figure
        return [
            Entry(f"{verb}-{kind}", name + ending, partial(run, kind), enabled=partial(can_draw, kind))
            for kind, name in FIGURE_NAMES.items()
        ]

    samples = [Entry(key, one.title, partial(opener.open_sample, one)) for key, one in SAMPLES.items()]
    themes = [
        Entry(key, name, partial(window.set_theme, key), checked=partial(window.has_theme, key))
        for key, name in THEMES.items()
    ]
    distribution = window.figures.distribution
    file: list[Entry | Submenu | None] = [
        Entry("open", "&Open…", opener.choose_file, ["Ctrl+O"]),
        Submenu("Open &recent", fill=fill_recent),
        Submenu("Open sa&mple", samples),
        Entry("counts", "Enter cou&nts…", opener.enter_counts, ["Ctrl+N"]),
        None,
        Entry("save", "&Save", window.saver.save, ["Ctrl+S"], is_open),
        Entry("save-as", "Save &as…", window.saver.save_as, ["Ctrl+Shift+S"], is_open),
        Entry("replace", "Replace &data…", window.changer.replace_data, enabled=is_open),
        Entry("autosave", "&Keep a recovery copy", window.autosave.toggle, checked=window.autosave.is_on),
        None,
        Entry("export", "&Export or print report…", exporter.export_report, ["Ctrl+E", "Ctrl+P"], has_test),
        Submenu("Save &figure", per_figure("save", "…")),
        None,
        Entry("close", "&Close", opener.close, ["Ctrl+W"], is_open),
        Entry("quit", "&Quit", window.close, ["Ctrl+Q"]),
    ]
    edit = [
        Entry("undo", "&Undo", session.undo, ["Ctrl+Z"], lambda: session.undo_label is not None),
        Entry("redo", "&Redo", session.redo, ["Ctrl+Y", "Ctrl+Shift+Z"], lambda: session.redo_label is not None),
        None,
        Entry("copy", "&Copy matrix and metrics", exporter.copy_numbers, ["Ctrl+C"], has_test),
        Submenu("Copy &figure", per_figure("copy")),
        Entry("paste", "&Paste cells as new data…", opener.paste, ["Ctrl+V"]),
    ]
    view = [
        Entry("next", "&Next threshold", partial(commands.next_threshold, 1), ["Ctrl+Down"], has_test),
        Entry("previous", "&Previous threshold", partial(commands.next_threshold, -1), ["Ctrl+Up"], has_test),
        None,
        Entry("next-tab", "Ne&xt tab", partial(window.figures.next_page, 1), ["Ctrl+Tab"], has_test),
        Entry("previous-tab", "Pre&vious tab", partial(window.figures.next_page, -1), ["Ctrl+Shift+Tab"], has_test),
        None,
        Entry(
            "band",
            "Confidence &band",
            commands.toggle_band,
            enabled=has_test,
            checked=lambda: session.project.settings.band,
        ),
        Entry(
            "hull",
            "Convex &hull",
            commands.toggle_hull,
            enabled=has_test,
            checked=lambda: session.project.settings.hull,
        ),
        partial_area(Span("spec", 0.9), "high &specificity"),
        partial_area(Span("sens", 0.9), "high s&ensitivity"),
        Entry("reference", "Add a re&ference point…", commands.add_reference, enabled=has_test),
        Entry(
            "no-reference",
            "Re&move the last reference point",
            commands.remove_reference,
            enabled=lambda: has_test() and bool(session.project.references),
        ),
        None,
        Entry("zoom-in", "Zoom &in", partial(window.figures.roc.zoom, 0.6), ["Ctrl++", "Ctrl+="], has_test),
        Entry("zoom-out", "Zoom &out", partial(window.figures.roc.zoom, 1 / 0.6), ["Ctrl+-"], has_test),
        Entry("zoom-reset", "&Reset zoom", window.figures.roc.reset_zoom, ["Ctrl+0"], has_test),
        Entry(
            "log",
            "&Log axis for scores",
            lambda: commands.use_log_axis(not distribution.is_log()),
            enabled=lambda: has_test() and distribution.can_be_log(),
            checked=distribution.is_log,
        ),
        None,
        Submenu("&Theme", themes),
    ]
    analysis = [
        Entry("columns", "Change &columns…", window.changer.change_columns, enabled=is_open),
        Entry("swap", "S&wap positive and negative labels", commands.swap_labels, enabled=is_open),
        Entry(
            "left-out",
            "&List the cases left out…",
            commands.list_left_out,
            enabled=lambda: is_open() and bool(session.project.dataset.left_out()),
        ),
        None,
        Entry("rename-test", "Rename &test…", commands.rename_test, ["Shift+F2"], has_test),
        Entry("flip", "Switch the test's &direction", commands.flip_direction, enabled=has_test),
        None,
        Entry("add", "&Add threshold", commands.add_threshold, ["Ctrl+T"], has_test),
        Entry(
            "first",
            "Make this the &first threshold",
            commands.make_first,
            enabled=lambda: has_test() and session.active.threshold > 0,
        ),
        Entry("grey-zone", "Add a &grey zone", commands.add_grey_zone, enabled=has_test),
        Entry("rename", "Re&name threshold…", commands.rename_threshold, ["F2"], has_test),
        Entry(
            "remove",
            "&Remove threshold",
            commands.remove_threshold,
            ["Del"],
            lambda: has_test() and len(session.classifier.thresholds) > 1,
        ),
        None,
        Entry("validate", "&Validate on another file…", window.changer.validate, enabled=has_test),
        Entry("settings", "&Settings…", commands.change_settings, ["Ctrl+,"], is_open),
    ]
    help_items = [
        Entry("guide", "&Guide", window.help.show_guide, ["F1"]),
        Entry("verify", "&Verify installation…", window.help.verify),
        Entry("about", "&About and licences", window.help.show_about),
    ]
    return [
        Submenu("&File", file),
        Submenu("&Edit", edit),
        Submenu("&View", view),
        Submenu("&Analysis", analysis),
        Submenu("&Help", help_items),
    ]
