"""The examples in the docstrings of core are true, and every public function there has one."""

import doctest
import importlib
import inspect
import pkgutil

import pytest

from rocviewer import core

MODULES = [core.__name__, *(module.name for module in pkgutil.walk_packages(core.__path__, f"{core.__name__}."))]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    runner = doctest.DocTestRunner(verbose=False)
    failures = []
    for docstring in doctest.DocTestFinder().find(importlib.import_module(name)):
        runner.run(docstring, out=failures.append)
    assert not failures, "".join(failures)


@pytest.mark.parametrize("name", MODULES)
def test_every_public_function_has_an_example_that_uses_it(name):
    lacking = []
    for function_name, member in vars(importlib.import_module(name)).items():
        function = inspect.unwrap(member)  # A cached function is no function to `inspect`.
        if function_name.startswith("_") or not inspect.isfunction(function) or function.__module__ != name:
            continue
        examples = doctest.DocTestParser().get_examples(function.__doc__ or "")
        is_called = any(f"{function_name}(" in example.source for example in examples)
        shows_a_result = any(example.want for example in examples)
        if not (is_called and shows_a_result):
            lacking.append(function_name)
    assert lacking == []
