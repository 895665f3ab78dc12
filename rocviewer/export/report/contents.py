"""What a report holds: the sections that its purpose calls for, and those that the user ticked or unticked."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.catalogue import ANALYSES, purpose_of
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.analyses.verification.present import WhoWasVerified
from rocviewer.model.project import ReportDetails
from rocviewer.model.study import Study

_BEYOND_A_VERIFICATION = "tests", "comparison", "in_time"


def section_of(kind: type[Analysis]) -> str | None:
    """The key of the section that this analysis is in."""
    return kind.key if kind.section == "" else kind.section


def sections() -> dict[str, str]:
    """The titles of the sections that have a tick, by their keys, in the report's order."""
    titles = {"curve": "ROC curve and matrix", "cases": "Flow of cases"}
    for kind in ANALYSES:
        if kind.section == "":
            titles[kind.key] = kind.title
        titles |= kind.on_request
    return titles | {
        "discordant": "Discordant specimens (case data)",
        "methods": "Methods",
        "record": "Record to sign",
    }


def offered_sections(study: Study) -> set[str]:
    """The keys of the sections that this study has something to put in."""
    leader = leader_of(study)
    keys = {"methods", "record"}
    if leader is None:
        keys.add("cases")
        if study.is_agreement:
            keys.add("discordant")
        if purpose_of(study) == "verification":
            keys.add("curve")
    for kind in ANALYSES:
        if leader is None or leader.has_place_for(kind):
            is_on = kind.has_options_in(study)
            keys |= {key for key in kind.sections_in(study) if is_on or key in kind.on_request}
    return keys


def including(details: ReportDetails, keys: Iterable[str]) -> ReportDetails:
    """The report's details with these sections ticked."""
    wanted = list(keys)
    omitted = tuple(key for key in details.omitted if key not in wanted)
    return replace(details, included=tuple(dict.fromkeys((*details.included, *wanted))), omitted=omitted)


def ticked(details: ReportDetails, studies: Iterable[Study], key: str, is_on: bool) -> ReportDetails:
    """The report's details with this section in or out. Only a departure from the usual is recorded."""
    usual = replace(
        details,
        included=tuple(other for other in details.included if other != key),
        omitted=tuple(other for other in details.omitted if other != key),
    )
    if all(Kept(usual, study).has(key) == is_on for study in studies if key in offered_sections(study)):
        return usual
    return including(usual, [key]) if is_on else replace(usual, omitted=(*usual.omitted, key))


@dataclass(frozen=True)
class Kept:
    """Says which sections one study's report holds."""

    details: ReportDetails
    study: Study

    def has(self, key: str | None) -> bool:
        """Whether this section is printed. None stands for what belongs to no section, and so cannot be left out."""
        if key is None:
            return True
        if key in self.details.omitted:
            return False
        return key in self.details.included or self._is_usual(key)

    def holds(self, analysis: Analysis) -> bool:
        """Whether the analysis's own `report` is printed."""
        if isinstance(analysis, WhoWasVerified) and self.is_verification and len(self.study.datasets) == 1:
            # The finding, the table and the methods tell of the correction, so its working goes with the flow.
            return self.has("cases") or self.study.dataset.has_unverified_strata
        return self.has(section_of(type(analysis)))

    @property
    def is_verification(self) -> bool:
        """Whether the report's purpose is to verify an assay."""
        return purpose_of(self.study) == "verification"

    def requested(self, analysis: Analysis) -> list[str]:
        """The keys of its `on_request` that are printed."""
        return [key for key in analysis.on_request if self.has(key) and key in analysis.sections_in(self.study)]

    def _is_usual(self, key: str) -> bool:
        if key in ("curve", "cases"):
            # A verification's table accounts for every specimen, and its first lines for every row.
            return not self.is_verification
        if key in _BEYOND_A_VERIFICATION and self.is_verification:
            options = (kind.options for kind in ANALYSES if section_of(kind) == key)
            return any(kind and self.study.chosen(kind) is not None for kind in options)
        if key in ("record", "discordant"):
            return purpose_of(self.study) != "manuscript"
        for kind in ANALYSES:
            if key in kind.on_request:
                return section_of(kind) not in self.details.omitted and kind.is_usual_in(self.study, key)
            if key == kind.key and kind.section == "":
                return kind.is_usual_in(self.study, key)
        return True
