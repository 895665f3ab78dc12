"""How slow work reports its progress and learns that it is no longer wanted."""

from collections.abc import Callable

# Called with the share done, or None when that is unknown. It raises Cancelled to stop the work.
Progress = Callable[[float | None], None]


class Cancelled(Exception):
    pass


def no_progress(_share: float | None) -> None:
    pass
