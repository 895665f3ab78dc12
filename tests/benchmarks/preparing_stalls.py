"""The longest stall while a long export is spread, joined and edited in the window."""

import sys
from pathlib import Path

from rocviewer.data.steps.filter import Filter
from tests.benchmarks.driving import pause, settle, start
from tests.benchmarks.measuring import report
from tests.benchmarks.stalls import MOST_MS, longest_stall


def main(folder):
    window = start(folder)
    steps = window.services.steps
    pause(2000)

    def filled(fill):
        def answer(dialog):
            fill(dialog.form)
            while dialog.is_working:
                pause(10)
            dialog.ok.click()

        return answer

    def prepare(dialog):
        for act in (lambda: dialog.steps.offer_taken.emit(dialog._survey.offer), dialog.truth.other_file.click):
            settle(window, dialog.runner, dialog.step_runner)
            act()
        settle(window, dialog.runner, dialog.step_runner)
        dialog.ok.click()

    for what, gesture, answers in (
        (
            "spreading and joining",
            lambda: window.opener.open_path(folder / "long.csv"),
            [prepare, folder / "cultures.csv", filled(lambda _: None)],
        ),
        ("filtering", lambda: steps.add(Filter), [filled(lambda form: form.formula.setText("CRP > 0.1"))]),
        ("leaving a case out", lambda: steps.leave_out(5, ""), [filled(lambda form: form.reason.setText("Clotted"))]),
        ("showing the table", lambda: window.workspace.pages.show_page("table"), []),
    ):
        window.prompts.answers = answers
        stall = longest_stall(lambda gesture=gesture: (gesture(), settle(window)))
        report(f"  longest stall while {what}", stall, MOST_MS, 1, "ms")
    assert len(window.session.study.dataset.steps) == 4
    window.prompts.answers = ["Don't save"]
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
