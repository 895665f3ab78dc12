"""Which columns there is reason to take for tests.

How well a column separates the classes is never a reason: the best of many would flatter itself.
"""

import re

from rocviewer.data.cells import words
from rocviewer.data.columns.named_like import is_named_like_covariate
from rocviewer.data.survey import Profile

_MOST_GUESSED_TESTS = 6
# Who the patient is, and how the specimen is filed.
_BACKGROUND = re.compile(
    r"\b(?:age|years?|yrs?|yob|dob|born|birth|height|bmi|wt|wgt|(?<!molecular )weights?|visit|dx|hx|history|stds?)\b"
    r"|^(?:site|cent(?:re|er)|batch|lot|plate|tube|code|bed|ward|room|phone|zip|postcode|month|day|hours?|minutes)$"
    r"|^redcap "
)
_TEST_WORD = re.compile(
    r"\b(?:\w*test|\w*assay|\w*marker|score|result|index|ratio|risk|prob|probability|predict\w*|signal|tit(?:re|er)"
    r"|conc|concentration|level|rating|reader|od|absorbance|rlu|ct|cq|s co|coi|elisa|\w*pcr|rapid|antigen|antibody"
    r"|serum|plasma|urine|csf|c[yi]tolog\w+|smear|dipstick|scan|mri|spect|ultrasound|x ray"
    r"|crp|pct|procalcitonin|ferritin|troponin|(?:c|hs)?tn[it]|(?:pro)?bnp|dimer|psa|cea|afp|hcg|tsh|hba1c|hb|ig[agme]"
    r"|glu|glucose|lactate|creatinine|albumin|bilirubin|cholesterol|h(?:a?e)moglobin|calprotectin|cortisol|insulin"
    r"|amylase|lipase|nitrite|leu[ck]ocytes|platelets|wbc|esr|hpv|s100b?|ca ?(?:125|19|15|72)"
    r"|chol|mmse|moca|gcs|wfns|nihss|sofa|apache)\d*\b"
)
_LABORATORY_UNIT = re.compile(
    r"(?<![a-z])(?:[mµμunpf]?(?:g|mol|eq|i?u)|ku|au|copies|cells|cfu)[/_](?:[dmµμu]?l|g|mmol)(?![a-z])", re.IGNORECASE
)
_ABBREVIATION = re.compile(r"[A-Z]{3,6}(?:-?\d{1,3}[A-Z]?)?|[A-Z]{2}-?\d{1,3}[A-Z]?")  # such as ALT, LYVE1 or IL-6
_NUMBERED = re.compile(r"(?:VAR|COL|ITEM|FIELD)\d+")


def likely_tests(candidates: list[Profile], are_tests: bool, capitals_stand_out: bool) -> tuple[str, ...]:
    """The columns named like tests, or else the only one that could be a test. None if too many to show at once.

    `are_tests` says that the table's making has shown them to be tests, whatever their names.
    """
    possible = [profile for profile in candidates if _could_be_test(profile, are_tests)]
    numeric = [profile for profile in possible if profile.kind == "numbers"]
    binary = [profile for profile in possible if profile.kind == "yes/no"]
    worded = [profile for profile in possible if profile.kind == "words"]
    named = [
        profile
        for profile in numeric
        if are_tests or _is_named_like_test(profile) or (capitals_stand_out and _is_abbreviation(profile.name))
    ]
    named = named or [profile for profile in binary if are_tests or _is_named_like_test(profile)]
    if named:
        return tuple(profile.name for profile in named) if len(named) <= _MOST_GUESSED_TESTS else ()
    rivals = numeric or binary or worded
    return (rivals[0].name,) if len(rivals) == 1 else ()


def _could_be_test(profile: Profile, may_be_sparse: bool) -> bool:
    if profile.is_mostly_empty and not may_be_sparse:
        return False
    if _LABORATORY_UNIT.search(profile.name):
        return True
    return not (_BACKGROUND.search(words.name_words(profile.name)) or is_named_like_covariate(profile.name))


def _is_named_like_test(profile: Profile) -> bool:
    spellings = words.name_words(profile.name), words.name_words(profile.name.casefold())  # hCG is one word
    return any(map(_TEST_WORD.search, spellings)) or bool(_LABORATORY_UNIT.search(profile.name))


def _is_abbreviation(name: str) -> bool:
    return bool(_ABBREVIATION.fullmatch(name)) and not _NUMBERED.fullmatch(name)
