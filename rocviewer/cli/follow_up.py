"""The flags for an outcome in time."""

from argparse import Namespace

from rocviewer.data.choice import FollowUp
from rocviewer.model.typed import parse_horizon
from rocviewer.support.errors import InputError


def follow_up_from(options: Namespace, earlier: FollowUp | None = None) -> FollowUp | None:
    """The follow-up that --time, --horizon and --competing give. A copied study keeps those that are not given."""
    horizon = None if options.horizon is None else parse_horizon(options.horizon)
    time = options.time
    competing = tuple(options.competing)
    if earlier:
        return FollowUp(time or earlier.time, horizon or earlier.horizon, competing or earlier.competing)
    if time is None and horizon is None and not competing:
        return None
    if time is None:
        flag = "--competing" if horizon is None else "--horizon"
        raise InputError(f"{flag} needs the column of follow-up times.", "Name it with --time.")
    if horizon is None:
        raise InputError("--time needs the time by which the event is to be predicted.", "Add one, as in --horizon 5.")
    return FollowUp(time, horizon, competing)
