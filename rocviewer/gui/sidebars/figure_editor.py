"""The right sidebar of the Figures page: the figure's size, parts and look."""

from dataclasses import asdict, replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtGui import QColor, QFontDatabase, QShowEvent
from PySide6.QtWidgets import QColorDialog, QComboBox, QFrame, QLineEdit
from typing_extensions import override

from rocviewer.document.view import NotReady
from rocviewer.export.illustrations import OF_WHOLE_STUDY, can_draw, figure_names
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, checkbox, column, combo, label, row, scrolled, select
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.figure_plans import MOST_PARTS, PRESETS, Element, FigurePart, FigurePlan, curve_key, typed_size
from rocviewer.model.project import LONGEST_NAME
from rocviewer.model.study import Address, Study
from rocviewer.render.fonts import FAMILY
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import number

_PRESET_NAMES = "One column", "One and a half", "Two columns", "Slide"
_SIZES = {"width_mm": "Width in mm", "height_mm": "Height in mm", "dpi": "Dots per inch"}
_TITLES = {"title": "Title", "x_title": "Bottom axis", "y_title": "Left axis"}
_ELEMENTS: dict[Element, str] = {
    "markers": "Markers",
    "intervals": "Whiskers",
    "labels": "Labels",
    "legend": "Legend",
    "grid": "Grid",
}
_SWITCHES = {
    "grey": "Greyscale",
    "in_fractions": "0 to 1, not percent",
    "is_reported": "Put it in the report, with its caption",
}
_COLOURS = {
    "The usual": "",
    "Black": "#000000",
    "Grey": "#777777",
    "Blue": "#0072b2",
    "Orange": "#e69f00",
    "Green": "#009e73",
    "Red": "#d55e00",
    "Pink": "#cc79a7",
    "Another…": None,
}
_LINES = {"The usual": "", "Solid": "solid", "Dashed": "dashed", "Dotted": "dotted", "Dash and dot": "dash-dot"}


class FigureEditor(QFrame):
    """The controls for the plan of the figure on the desk. They follow the project, and edit it at once."""

    def __init__(self, session: Session, desk: FigureDesk, prompts: Prompts) -> None:
        super().__init__()
        self._session = session
        self._desk = desk
        self._prompts = prompts
        self._part = 0
        self._curve = ""
        self._other_curves = list[str]()
        self._offered: dict[QComboBox, list[Any]] = {}

    @override
    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:  # Built when it is first seen, so that the window starts sooner.
            self._make_size()
            self._make_part()
            self._make_curve()
            self._arrange()
            self._session.changed.connect(self._refresh)
            self._desk.turned.connect(self._refresh)
            self._desk.drawn.connect(self._list_curves)
        self._refresh()

    def _make_size(self) -> None:
        widths = [(f"{name} ({width} mm)", width) for name, width in zip(_PRESET_NAMES, PRESETS.values(), strict=True)]
        self.preset = combo("Size", [("Automatic, or as typed below", None), *widths])
        self.preset.activated.connect(self._choose_preset)
        self.sizes = {key: QLineEdit(maxLength=8, placeholderText="auto") for key in _SIZES}
        for key, field in self.sizes.items():
            field.setAccessibleName(_SIZES[key])
            field.editingFinished.connect(partial(self._type_size, key))
        self.problem = label(role="error", wrap=True)
        fonts = [name for name in QFontDatabase.families() if name != FAMILY]
        self.fonts = combo("Font", [(FAMILY, ""), *((name, name) for name in fonts)], characters=12)
        self.fonts.activated.connect(lambda: self._desk.set(font=self.fonts.currentData()))
        self.switches = {key: checkbox(text, False) for key, text in _SWITCHES.items()}
        for key, box in self.switches.items():
            box.clicked.connect(lambda is_on, key=key: self._desk.set(**{key: is_on}))
        self.elements = {key: checkbox(text, False) for key, text in _ELEMENTS.items()}
        for box in self.elements.values():
            box.clicked.connect(self._hide_unticked)

    def _hide_unticked(self) -> None:
        self._desk.set(hidden=tuple(key for key, box in self.elements.items() if not box.isChecked()))

    def _make_part(self) -> None:
        self.parts = combo("Panel", characters=2)
        self.kind = combo("What it shows", characters=12)
        self.test = combo("Test", characters=12)
        self.cases = combo("Whose cases", characters=12)
        self.cases.activated.connect(self._choose_cases)
        self.parts.activated.connect(self._turn_to)
        self.kind.activated.connect(self._choose_kind)
        self.test.activated.connect(lambda: self._set_part(None, **self._picked(self.test)._asdict()))
        self.add_part = button("Add a panel", self._add_part)
        self.remove_part = button("Remove", self._remove_part)
        self.titles = {key: QLineEdit(maxLength=LONGEST_NAME) for key in _TITLES}
        for key, field in self.titles.items():
            field.setPlaceholderText("whose cases, or none" if key == "title" else "the usual title")
            field.textEdited.connect(lambda text, key=key: self._set_part(self._gesture(key), **{key: text.strip()}))
        self._gestures: dict[object, object] = {}

    def _gesture(self, key: str) -> object:
        """The gesture for typing in this field of the current part, which makes it all one entry of undo."""
        return self._gestures.setdefault((self._desk.place, self._part, key), object())

    def _make_curve(self) -> None:
        self.curves = combo("Curve", characters=12)
        self.colour = combo("Colour", _COLOURS.items())
        self.line = combo("Line", _LINES.items())
        self.marked = checkbox("Mark its thresholds", True)
        self.curves.activated.connect(self._choose_curve)
        self.colour.activated.connect(self._choose_colour)
        self.line.activated.connect(lambda: self._set_look(line=self.line.currentData()))
        self.marked.clicked.connect(lambda is_on: self._set_look(has_markers=is_on))

    def _arrange(self) -> None:
        width, height, dpi = self.sizes.values()
        grey, fractions, reported = self.switches.values()
        shown = list(self.elements.values())
        fields = form(
            ("Size", self.preset),
            ("", row(width, label("×"), height, label("mm"), 6, dpi, label("dpi"), spacing=4)),
            ("Font", self.fonts),
            (
                "Show",
                column(row(*shown[:3], None, spacing=8), row(*shown[3:], None, spacing=8), row(grey, fractions, None)),
            ),
        )
        fields.addRow(column(self.problem, reported, 4, label("PANELS", "heading")))
        for name, field in (
            ("Panel", row(self.parts, self.add_part, self.remove_part, None)),
            ("Shows", self.kind),
            ("Cases", self.cases),
            ("About", self.test),
            *((_TITLES[key], field) for key, field in self.titles.items()),
        ):
            fields.addRow(name, field)  # type: ignore[call-overload]
        fields.addRow(column(4, label("CURVES", "heading")))
        fields.addRow("Curve", self.curves)
        fields.addRow("Colour, line", row(self.colour, self.line))
        fields.addRow("", self.marked)
        self._fields = fields
        fields.setVerticalSpacing(6)
        fields.setHorizontalSpacing(8)
        self.setLayout(column(scrolled(column(label("FIGURE", "heading"), fields, None, margins=(16, 14, 12, 8)))))

    def _fill(self, box: QComboBox, options: list[tuple[str, Any]], chosen: object) -> Any:
        """Offers these options in the box, and gives the one now chosen: the first, if `chosen` is not among them."""
        if [text for text, _ in options] != [box.itemText(place) for place in range(box.count())]:
            box.clear()
            box.addItems([text for text, _ in options])
        self._offered[box] = values = [value for _, value in options]
        place = values.index(chosen) if chosen in values else 0
        box.setCurrentIndex(place)
        return values[place]

    def _picked(self, box: QComboBox) -> Any:
        """The value chosen in the box as it is shown, which lags behind the study while work is under way."""
        return self._offered[box][box.currentIndex()]

    def _study_of(self, part: FigurePart) -> Study:
        project = self._session.project
        return next((study for study in project.studies if study.id == part.study), project.current)

    def _cases(self, part: FigurePart) -> list[tuple[str, tuple[int, bool]]]:
        """Each cohort of this study and of the report's others, as a part's `study` and `is_validation`."""
        project = self._session.project
        current = project.current
        others = [study for study in project.studies if study.id != current.id]
        others = [study for study in others if study in project.reported or study.id == part.study]
        options = []
        for study in (current, *others):
            is_chosen = study is self._study_of(part)
            has_cohorts = len(study.datasets) > 1 and part.kind not in OF_WHOLE_STUDY
            # A panel whose cohort has been removed still lists it, so that another can be chosen in its place.
            names = study.cohort_names if has_cohorts or (is_chosen and part.is_validation) else ("",)
            for place, cohort in enumerate(names):
                text = ", ".join(filter(None, (study.title if others else "", cohort)))
                options.append((text, (0 if study is current else study.id, place > 0)))
        return options

    def _on_cases(self, part: FigurePart, cases: tuple[int, bool]) -> FigurePart:
        """The same panel for other cases. In another study it stays with the test of the same name."""
        moved = replace(part, study=cases[0], is_validation=cases[1])
        old = self._study_of(part)
        new = self._study_of(moved)
        if new is old:
            return moved
        name = next((test.name for test in old.tests if test.id == part.test), "")
        address = next((test for test in new.tests if test.name == name), new.tests[0]).in_use
        return replace(moved, test=address.test, threshold=address.threshold)

    def _choose_cases(self) -> None:
        part = self._on_cases(self._desk.plan.parts[self._part], self._picked(self.cases))
        self._set_part(None, **asdict(part))

    def _choose_kind(self) -> None:
        kind = self._picked(self.kind)
        is_validation = self._desk.plan.parts[self._part].is_validation and kind not in OF_WHOLE_STUDY
        self._set_part(None, kind=kind, is_validation=is_validation, x_title="", y_title="")

    def _kinds(self) -> list[tuple[str, str]]:
        part = self._desk.plan.parts[self._part]
        study = self._study_of(part)
        return [
            (name.replace("&", ""), key)
            for key, name in figure_names().items()
            if key == part.kind or can_draw(key, study)
        ]

    def _addresses(self) -> list[tuple[str, Address]]:
        study = self._study_of(self._desk.plan.parts[self._part])
        try:
            shown = self._session.view.of_study(study).results.shown
        except NotReady:
            shown = ()
        if not shown:
            return [(test.name, test.in_use) for test in study.tests]
        return [
            (f"{result.name} at {threshold.text}", threshold.address)
            for result in shown
            for threshold in result.thresholds
        ]

    def _curves(self) -> list[tuple[str, str]]:
        tests = [(result.name, curve_key(result.id)) for result in self._session.results.shown]
        return [*tests, *((name, name) for name in self._other_curves)]

    def _choose_preset(self, place: int) -> None:
        if place:
            self._desk.set(width_mm=self.preset.currentData(), height_mm=None)
        else:
            self.sizes["width_mm"].setFocus()

    def _type_size(self, key: str) -> None:
        field = self.sizes[key]
        if field.isModified() and self._session.has_test:
            try:
                size = typed_size(key, field.text())
            except InputError as error:
                self.problem.setText(str(error))
                self.problem.show()
                return
            field.setModified(False)
            self._desk.set(**{key: size or getattr(FigurePlan(), key)})

    def _turn_to(self, part: int) -> None:
        self._part = part
        self._refresh()

    def _set_part(self, gesture: object, **changes: Any) -> None:
        at = self._part

        def changed(plan: FigurePlan) -> FigurePlan:
            parts = (replace(part, **changes) if place == at else part for place, part in enumerate(plan.parts))
            return replace(plan, parts=tuple(parts))

        self._desk.edit(changed, gesture)

    def _add_part(self) -> None:
        """Adds a panel and turns to it. A second one goes beside the first, which needs two columns."""
        plan = self._desk.plan
        in_use = {part.kind for part in plan.parts}
        kind = next((key for _, key in self._kinds() if key not in in_use), "distribution")
        width = plan.width_mm if len(plan.parts) > 1 else max(plan.width_mm or 0, PRESETS["two-column"])
        added = FigurePart(kind, *self._session.active)
        first = plan.parts[0]
        is_joined = bool(self._session.project.joined_studies)
        others = [cases for _, cases in self._cases(first) if is_joined or not cases[0]]
        others = [cases for cases in others if cases != (first.study, first.is_validation)]
        if len(plan.parts) == 1 and others:
            # Beside one cohort or study, a paper shows the same for the next.
            added = replace(self._on_cases(first, others[0]), title="")
        self._desk.set(parts=(*plan.parts, added), width_mm=width, height_mm=None)
        self._turn_to(len(plan.parts))

    def _remove_part(self) -> None:
        parts = self._desk.plan.parts
        self._desk.set(parts=parts[: self._part] + parts[self._part + 1 :])

    def _choose_curve(self) -> None:
        self._curve = self._picked(self.curves)
        self._refresh()

    def _list_curves(self, names: list[str]) -> None:
        if names != self._other_curves:
            self._other_curves = names
            self._refresh()

    def _choose_colour(self) -> None:
        if (colour := self.colour.currentData()) is None:
            dialog = QColorDialog(QColor(self._desk.plan.look(self._curve).colour or "black"), self)
            if not self._prompts.run(dialog):
                self._refresh()
                return
            colour = dialog.currentColor().name()
        self._set_look(colour=colour)

    def _set_look(self, **changes: Any) -> None:
        curve = self._curve

        def changed(plan: FigurePlan) -> FigurePlan:
            others = (look for look in plan.looks if look.curve != curve)
            return replace(plan, looks=(*others, replace(plan.look(curve), **changes)))

        self._desk.edit(changed)

    def _refresh(self) -> None:
        self.setEnabled(self._session.has_test)
        if self.isVisible() and self._session.has_test and not self._session.runner.is_busy:
            plan = self._desk.plan
            self._show_size(plan)
            self._show_part(plan)
            self._curve = self._fill(self.curves, self._curves(), self._curve)
            look = plan.look(self._curve)
            place = self.colour.findData(look.colour)
            self.colour.setCurrentIndex(place if place >= 0 else self.colour.count() - 1)  # The last is "Another…".
            select(self.line, look.line)
            self.marked.setChecked(look.has_markers)
            self.marked.setEnabled(self._curve not in self._other_curves)

    def _show_size(self, plan: FigurePlan) -> None:
        if plan.width_mm and plan.width_mm % 1 == 0 and not plan.height_mm:
            select(self.preset, round(plan.width_mm))
        else:
            select(self.preset, None)
        select(self.fonts, plan.font)
        self.problem.hide()
        for key, field in self.sizes.items():
            if not (field.isModified() and field.hasFocus()):
                field.setText("" if getattr(plan, key) is None else number(getattr(plan, key)))
        for key, box in self.switches.items():
            box.setChecked(getattr(plan, key))
        for element, box in self.elements.items():
            box.setChecked(element not in plan.hidden)

    def _show_part(self, plan: FigurePlan) -> None:
        letters = [(ascii_uppercase[at], at) for at in range(len(plan.parts))]
        self._part = self._fill(self.parts, letters, min(self._part, len(letters) - 1))
        part = plan.parts[self._part]
        self._fill(self.kind, self._kinds(), part.kind)
        cases = self._cases(part)
        self._fill(self.cases, cases, (part.study, part.is_validation))
        self._fields.setRowVisible(self.cases, len(cases) > 1)
        self._fill(self.test, self._addresses(), Address(part.test, part.threshold))
        self.add_part.setEnabled(len(letters) < MOST_PARTS)
        self.remove_part.setEnabled(len(letters) > 1)
        for key, field in self.titles.items():
            if field.text().strip() != getattr(part, key):
                field.setText(getattr(part, key))
