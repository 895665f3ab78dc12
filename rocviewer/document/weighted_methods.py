"""What Methods says of the intervals of fits and resamples, where the cases are weighted."""

from rocviewer.document.view import View

WEIGHTED_ERRORS = "sandwich estimates (HC3) that allow for half a heavy case that was not drawn"
MACKINNON = "MacKinnon JG, White H. Journal of Econometrics 1985; 29: 305–325."


def widened_for_weights(view: View) -> str:
    """What weights do to an interval, as words to follow its name. Nothing, without weights."""
    if not view.dataset.weighting:
        return ""
    return " (the cases carry their weights, and each limit allows for half a heavy case that was not drawn)"
