"""What a column's name says that it holds."""

import re

from rocviewer.data.cells import words

_COVARIATE = re.compile(
    r"\b(?:sex|gender|male|female|m[ae]n|wom[ae]n|aged?\d*|age(?:group|grp|band|cat)|elderly|adult|race|ethnic\w*"
    r"|\w*smok\w*|tobacco|alcohol|married|marital|\w*menopaus\w*|treated|treatment|trt|arm|placebo)\b"
    r"|^(?:is )?(?:over|under|above|below|older|younger)(?: than)? ?\d+(?: ?(?:y|yrs?|years?))?$|^\d+ ?plus$"
)
# Only conditions that no test is called after: a column named HIV or HPV is as often the assay.
_CONDITION = re.compile(
    r"\b(?:cad|chd|cvd|ckd|copd|dvt|vte|a?mi|acs|uti|aki|cin ?[23]|tumou?r|\w*carcinoma|melanoma|malignan\w+|diabetes"
    r"|sepsis|stroke|infarct\w*|infect(?:ion|ed)|pneumonia|appendicitis|dementia|depression|fracture|relapse"
    r"|recurrence|event|death|died|dead|mortality|ill|sick|case)\b"
)
# A bare "Weight" or "wt" is far more often the patient's.
_SAMPLING_WEIGHT = re.compile(
    r"\b(?:sampl(?:e|ing)|samp|survey|svy|design|final|fnl|analysis|probability|prob|selection|expansion|person|pop"
    r"|population|case|p|ip) ?(?:weight|wt|wgt|wght)s?\d*\b|\bip[tc]?w\b|^weights$|^wt(?:mec|int|saf)\w*$"
)


def is_named_like_covariate(name: str) -> bool:
    """Whether a column is named like Male, Over60 or smoking status.

    It says who a patient is, and not what they have.
    """
    return bool(_COVARIATE.search(words.name_words(name)))


def is_named_like_condition(name: str) -> bool:
    """Whether a column is named like a diagnosis, such as CAD or sepsis."""
    return bool(_CONDITION.search(words.name_words(name)))


def is_named_like_sampling_weight(name: str) -> bool:
    """Whether a column is named like sample_weight, pweight, IPW, or NHANES's WTMEC2YR."""
    return bool(_SAMPLING_WEIGHT.search(words.name_words(name)))
