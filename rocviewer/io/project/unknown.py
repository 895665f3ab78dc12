"""The refusal of a project that holds something which this version does not know."""

from rocviewer import APP_NAME
from rocviewer.support.errors import InputError, quoted


def unknown_error(kind: str, name: object) -> InputError:
    """The refusal of a project for one unknown name.

    Opening the rest would give other numbers than those that were saved.
    """
    problem = f"This project has the {kind} {quoted(str(name))}, which this version does not know, so it is not opened."
    return InputError(problem, f"It was probably saved by a newer version. Update {APP_NAME} to open it.")
