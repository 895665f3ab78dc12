"""What the user should know before trusting a number, with how grave it is and what would mend it."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Literal

from rocviewer.data.questions import Question
from rocviewer.support.remedies import Remedy

# A study at the bench has no curves, nor thresholds chosen on them, and a dilution panel has no calls either.
MattersTo = Literal["any study", "calls", "curves"]
_ABOUT_LETTERS = "If letters look wrong, open the file with another encoding."


class Rank(IntEnum):
    """How much a notice could change the conclusion, the gravest first."""

    OPEN_QUESTION = auto()
    # The conclusion may be false.
    FLATTERED = auto()
    NOT_VALIDATED = auto()
    NOT_AS_MEANT = auto()
    CHOSEN_FROM_MANY = auto()
    WRONG_WAY = auto()
    UNINFORMATIVE = auto()
    IMPLAUSIBLE = auto()
    AIM_MISSED = auto()
    # The figures may be off.
    BIASED = auto()
    MODEL_IN_DOUBT = auto()
    UNREAD = auto()
    READ_IN_DOUBT = auto()
    ORDER_IN_DOUBT = auto()
    NOT_INDEPENDENT = auto()
    LOST_IN_A_JOIN = auto()
    LOST_IN_A_FORMULA = auto()
    MANY_LEFT_OUT = auto()
    # The figures are right, but rough or incomplete.
    IMPRECISE = auto()
    MAY_BE_CHANCE = auto()
    WITHHELD = auto()
    ORDINARY = auto()
    # It changes nothing.
    ASIDE = auto()
    IN_THE_FLOW = auto()  # People are told by the flow of cases instead.


@dataclass(frozen=True)
class NoticeKind:
    """What all notices with one code share. Projects save only the code, so these may change between releases."""

    rank: Rank = Rank.ORDINARY
    remedy: Remedy | None = None
    is_warning: bool = True  # Any other is for the JSON and the command line alone.
    shared: str = ""  # What is said when several tests have it, each in its own words. Their names fill the {}.
    matters_to: MattersTo = "any study"


KINDS = {
    "favourable-exclusions": NoticeKind(
        Rank.FLATTERED,
        shared="Every case left out after the results were seen had counted against {}, so the figures may be too "
        "good. Check that the same reason was applied to the other cases.",
    ),
    "same-cases": NoticeKind(Rank.NOT_VALIDATED),
    "not-validated": NoticeKind(Rank.NOT_VALIDATED),
    "unused-option": NoticeKind(Rank.NOT_AS_MEANT, Remedy.TREAT_RESULTS),
    "no-equivalent": NoticeKind(Rank.NOT_AS_MEANT),
    "best-of-many": NoticeKind(Rank.CHOSEN_FROM_MANY),
    "below-chance": NoticeKind(
        Rank.WRONG_WAY,
        Remedy.TURN_ROUND,
        shared="The AUC is below 0.5 for {}. Check the direction of each, and the labels.",
        matters_to="curves",
    ),
    "no-variation": NoticeKind(Rank.UNINFORMATIVE, shared="Every case has the same result for {}.", matters_to="calls"),
    "trivial-threshold": NoticeKind(Rank.UNINFORMATIVE, matters_to="curves"),
    "perfect-separation": NoticeKind(Rank.IMPLAUSIBLE, matters_to="curves"),
    "ranked-id": NoticeKind(Rank.IMPLAUSIBLE),
    "target-missed": NoticeKind(Rank.AIM_MISSED),
    "no-promise": NoticeKind(Rank.AIM_MISSED),
    "never-verified": NoticeKind(Rank.BIASED),
    "uneven-gaps": NoticeKind(
        Rank.BIASED,
        Remedy.LIST_LEFT_OUT,
        shared="Results are missing more in one class, which may bias the figures, for {}.",
        matters_to="curves",
    ),
    "no-group": NoticeKind(Rank.BIASED, shared="Cases in no known group are left out of {}. Check how it is written."),
    "confounded": NoticeKind(Rank.BIASED, shared="Pooling the groups misleads for {}."),
    "blank-hits": NoticeKind(
        Rank.BIASED, shared="Blanks were detected, which may flatter the limit of detection, by {}."
    ),
    "poor-fit": NoticeKind(
        Rank.MODEL_IN_DOUBT,
        shared="The probit curve fits poorly, so its levels can meet no criterion, for {}. Go by the observed rates.",
    ),
    "extrapolated": NoticeKind(Rank.MODEL_IN_DOUBT),
    "not-linear": NoticeKind(Rank.MODEL_IN_DOUBT),
    "limits-off-line": NoticeKind(Rank.MODEL_IN_DOUBT),
    "separation": NoticeKind(Rank.MODEL_IN_DOUBT),
    "few-events": NoticeKind(
        Rank.MODEL_IN_DOUBT, shared="Too few cases make the equation unsteady for {}. Go by the cross-validated AUC."
    ),
    "outside-range": NoticeKind(Rank.MODEL_IN_DOUBT),
    "unreadable": NoticeKind(
        Rank.UNREAD, Remedy.TREAT_RESULTS, shared="Text that could not be read as a result leaves cases out of {}."
    ),
    "flagged": NoticeKind(Rank.READ_IN_DOUBT, Remedy.TREAT_RESULTS),
    "short-years": NoticeKind(Rank.READ_IN_DOUBT),
    "equivocal-ignored": NoticeKind(Rank.READ_IN_DOUBT),
    "rounding-ties": NoticeKind(Rank.READ_IN_DOUBT),
    "mixed-limits": NoticeKind(Rank.ORDER_IN_DOUBT),
    "limits-in-formula": NoticeKind(Rank.ORDER_IN_DOUBT),
    "repeated-ids": NoticeKind(Rank.NOT_INDEPENDENT, Remedy.SETTLE_REPEATS),
    "few-clusters": NoticeKind(Rank.NOT_INDEPENDENT),
    "unmatched": NoticeKind(Rank.LOST_IN_A_JOIN),
    "columns-differ": NoticeKind(Rank.LOST_IN_A_JOIN),
    "not-computable": NoticeKind(Rank.LOST_IN_A_FORMULA),
    "excluded": NoticeKind(
        Rank.MANY_LEFT_OUT, Remedy.LIST_LEFT_OUT, shared="Cases left out may bias the figures of {}."
    ),
    "heavy-cases": NoticeKind(
        Rank.IMPRECISE, shared="A few heavy cases carry a class, so go by the intervals, for {}."
    ),
    "small-sample": NoticeKind(
        Rank.IMPRECISE, shared="Few cases leave the figures uncertain for {}.", matters_to="curves"
    ),
    "withheld": NoticeKind(Rank.WITHHELD),
    "no-risk": NoticeKind(Rank.WITHHELD),
    "fitted-comparison": NoticeKind(
        shared="A panel fitted to these data is not tested against its parts: {}. Go by cross-validation or validation."
    ),
    "curves-cross": NoticeKind(remedy=Remedy.SHOW_HULL),
    "no-signal": NoticeKind(),
    "missing-font": NoticeKind(),
    "tied-thresholds": NoticeKind(Rank.ASIDE, shared="Other thresholds would do as well as {}.", matters_to="curves"),
    "unused-setting": NoticeKind(Rank.ASIDE),
    # Good screening thresholds fail to beat the baseline, so the window and the PDF only show that baseline.
    "accuracy-misleads": NoticeKind(Rank.ASIDE, is_warning=False, matters_to="curves"),
}
_ORDINARY = NoticeKind()
_OPEN_QUESTION = NoticeKind(Rank.OPEN_QUESTION, Remedy.ANSWER)


@dataclass(frozen=True)
class Notice:
    """One thing to know, whether a step, the data, a threshold or an analysis raises it."""

    code: str
    message: str
    test: int | None = None  # the id of the test that it is about
    about: Literal["study", "validation", "batch"] = "study"  # whose cases
    question: Question | None = None  # one that was left open in a saved project
    may_be_garbled: bool = False  # It quotes letters that another encoding would read differently.
    own_rank: Rank | None = None  # if these data make it milder than others with its code
    # The parts of the message, by which notices with one cause become one.
    cohort: str = ""  # such as "validation cohort"
    subject: str = ""  # the test or the threshold
    gist: str = ""  # what is said of the subject
    detail: str = ""  # the subject's figures, in a few words
    shared_by: tuple[int, ...] = ()  # the ids of the tests, once it stands for several notices

    def of(self, subject: str) -> "Notice":
        """This notice with the name of its test or threshold in front."""
        return replace(self, message=f"{subject}: {self.message}", subject=subject, gist=self.message)

    @property
    def tests(self) -> tuple[int, ...]:
        """The ids of the tests that it is about, which are none if it is about the data as a whole."""
        return self.shared_by or (() if self.test is None else (self.test,))

    @property
    def shared_wording(self) -> str:
        """What is said when several tests have this notice, with {} for their names. Empty if nothing is."""
        return "" if self.about == "batch" else self._kind.shared

    @property
    def _kind(self) -> NoticeKind:
        return _OPEN_QUESTION if self.question else KINDS.get(self.code, _ORDINARY)

    @property
    def rank(self) -> Rank:
        """How much it could change the conclusion."""
        return self.own_rank or self._kind.rank

    @property
    def is_warning(self) -> bool:
        """Whether it is shown in the window and the PDF, and not only in the JSON and on the command line."""
        return self._kind.is_warning

    @property
    def matters_to(self) -> MattersTo:
        """What a study must have for it to be worth telling."""
        return self._kind.matters_to

    @property
    def remedy(self) -> Remedy | None:
        """What would mend it, if anything.

        Changing the study mends nothing in another file, though the validation's gaps can be listed too.
        """
        remedy = self._kind.remedy
        if self.about == "study" or (self.about == "validation" and remedy is Remedy.LIST_LEFT_OUT):
            return remedy
        return None

    @property
    def text(self) -> str:
        """Its words, as the window and the exports give them. The command line words the way out in flags."""
        return f"{self.message} {_ABOUT_LETTERS}" if self.may_be_garbled else self.message
