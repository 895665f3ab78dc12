"""Adding, changing and removing strategies."""

from dataclasses import replace

from rocviewer.core.case_set import CaseSet
from rocviewer.data.choice import MAX_TESTS
from rocviewer.model.edits.study_edits import change_test
from rocviewer.model.names import free_name
from rocviewer.model.results.curves import cases_of
from rocviewer.model.results.results import analyse_test
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.strategy import CALLED, Strategy, StrategyKind
from rocviewer.model.study import Study, Test, Threshold
from rocviewer.support.errors import InputError, quoted, quoted_list


def with_test(study: Study, added: Test) -> Study:
    """The study with this test added last. The test gets its id here."""
    if len(study.tests) >= MAX_TESTS:
        raise InputError(f"A study has at most {MAX_TESTS} tests.", "Remove one first.")
    free_id = max((test.id for test in study.tests), default=0) + 1
    return replace(study, tests=(*study.tests, replace(added, id=free_id)))


def remove_combination(study: Study, test_id: int) -> Study:
    """Removes a panel or a strategy, unless it is the last test or part of a strategy."""
    if len(study.tests) == 1:
        raise InputError("A study keeps at least one test.")
    if users := [test.name for test in study.tests if test_id in test.score.made_from]:
        raise InputError(f"{quoted(study.test(test_id).name)} is part of {quoted_list(users)}.", "Remove that first.")
    return replace(study, tests=tuple(test for test in study.tests if test.id != test_id))


def check_strategy(study: Study, strategy: Strategy) -> None:
    """Refuses a strategy whose parts do not fit, or that would lack a class wherever the thresholds lie."""
    parts = [test for test in study.tests if test.id in strategy.tests]
    if study.dataset.choice.groups:
        raise InputError("With one column for each group, there is nothing to combine.", "Use one row for each case.")
    if len(strategy.tests) != 2 or len(set(strategy.tests)) != 2:
        raise InputError("A strategy needs two different tests.")
    if len(parts) < 2:
        raise InputError(f"{quoted(strategy.name)} needs a test that the study no longer has.")
    if nested := [test.name for test in parts if test.score.made_from]:
        raise InputError(f"{quoted(nested[0])} is itself made from thresholds.", "Combine the tests that it uses.")
    first, second = (_always_called(study, test) for test in parts)
    for name, size in zip(("positive", "negative"), cases_of(study).split(first & second), strict=True):
        if not size:
            raise InputError(f"No {name} case has all that {quoted(strategy.name)} needs.", "Choose other tests.")


def _always_called(study: Study, test: Test) -> CaseSet:
    """The entries that have a number, and a group wherever one of the test's thresholds needs it."""
    entries = Specimens(study.dataset).scores(test.score).numbered
    if any(threshold.per_group for threshold in test.thresholds):
        for threshold in analyse_test(study, test.id).thresholds:
            entries &= threshold.calls.valid
    return entries


def set_strategy(study: Study, rule: StrategyKind, first: int, second: int, test_id: int | None = None) -> Study:
    """Adds a strategy of these two tests or, given `test_id`, gives that one another rule and other parts."""
    strategy = Strategy("", (first, second), rule)
    taken = [text for test in study.tests if test.id != test_id for text in (test.name, test.score.text)]
    name = strategy.usual_name([study.test(part).name for part in strategy.tests])
    name = free_name(name, [*taken, *(column.name for column in study.dataset.table.columns)])
    strategy = replace(strategy, name=name)
    check_strategy(study, strategy)
    if test_id is None:
        return with_test(study, Test(0, name, strategy, thresholds=(Threshold(CALLED, name="Its rule", id=1),)))
    old = study.test(test_id)
    return change_test(study, test_id, score=strategy, name=name if old.name == old.score.text else old.name)
