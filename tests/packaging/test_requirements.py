import ast
import re
import sys
import tomllib
from importlib import metadata

from environment import CONSTRAINTS, ROOT


def libraries_imported_by(paths):
    """By these files, and by the tests' helpers that they import."""
    waiting = list(paths)
    seen = set()
    while waiting:
        for node in ast.walk(ast.parse(waiting.pop().read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in {node.module} - seen if isinstance(node, ast.ImportFrom) else set(names) - seen:
                seen.add(name)
                if name.startswith("tests."):
                    waiting.append(ROOT / f"{name.replace('.', '/')}.py")
    return {name.split(".")[0] for name in seen} - {"tests", "rocviewer", *sys.stdlib_module_names}


def test_the_benchmarks_install_all_that_they_import():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    asked = [*project["dependencies"], *project["optional-dependencies"]["bench"]]
    installed = {re.match(r"[\w-]+", requirement)[0].lower() for requirement in asked}
    owners = metadata.packages_distributions() | {"sklearn": ["scikit-learn"]}
    for library in libraries_imported_by((ROOT / "tests" / "benchmarks").glob("*.py")):
        assert installed & {owner.lower().replace("_", "-") for owner in owners[library]}, library


def test_every_lower_bound_is_the_version_that_is_tested():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    asked = [*settings["project"]["dependencies"], *settings["build-system"]["requires"]]
    tested = CONSTRAINTS.read_text(encoding="utf-8").lower().replace('"', "'").splitlines()
    for requirement in asked:
        assert re.sub(r"^([\w-]+)>=", r"\1==", requirement.lower()) in tested
