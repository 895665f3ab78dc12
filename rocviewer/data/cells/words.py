"""The words that laboratories write in cells, folded to lower case."""

import re
import unicodedata


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split("|"))


MISSING = _set(
    "|na|n/a|n.a.|<na>|#n/a|#na|nan|-nan|null|.|?|#div/0!|#value!|#ref!|#name?|#num!|#null!|#nv|#wert!|#n/d|#n/b"
)
MISSING_AMONG_NUMBERS = _set("-|--|---|–|—|−|none")
EXCLUDED_IN_PRISM = "(excluded in Prism)"  # the reader writes this after such a value
LOWEST = _set("<lod|<loq|<lloq|<llod|<lob|<dl|<mdl|blq|bloq|bql|bld|blod|bdl")
HIGHEST = _set(">uloq|>ulq|aloq|alq")


def _spellings(words: str) -> frozenset[str]:
    """These words, also as they are typed without their accents."""
    bare = "".join(sign for sign in unicodedata.normalize("NFD", words) if not unicodedata.combining(sign))
    return _set(words) | _set(bare)


# In English, French, German, Spanish, Portuguese, Italian and Chinese.
_YES_AND_NO = (_spellings("yes|oui|ja|sí|sì|sim|是"), _spellings("no|non|nein|não|否"))
_POSITIVE_AND_NEGATIVE = (
    _spellings("positive|positif|positiv|positivo|positiva|阳性|陽性"),
    _spellings("negative|négatif|négative|negativ|negativo|negativa|阴性|陰性"),
)
_DETECTED_OR_NOT = (
    _spellings("detected|détecté|détectée|nachgewiesen|detectado|detectada|rilevato|rilevata|检出|檢出"),
    _spellings(
        "not detected|not-detected|undetected|non détecté|non détectée|nicht nachgewiesen|no detectado|no detectada|"
        "não detectado|não detectada|non rilevato|non rilevata|未检出|未檢出"
    ),
)
_REACTIVE_OR_NOT = (
    _spellings("reactive|réactif|réactive|reaktiv|reactivo|reactiva|reagente|reattivo|reattiva"),
    _spellings(
        "non-reactive|nonreactive|non reactive|not reactive|non réactif|non réactive|nicht reaktiv|no reactivo|"
        "no reactiva|não reagente|non reattivo|non reattiva"
    ),
)


def _pairs(pairs: str) -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(_set(pair.split("/")[0]), _set(pair.split("/")[1])) for pair in pairs.split()]


_ANSWER_PAIRS = (*_pairs("1/0 true/false y/n pos/neg +/-"), _YES_AND_NO, _POSITIVE_AND_NEGATIVE, _DETECTED_OR_NOT)
# The only pairs from which the positive label is inferred, each as the spellings of its positive and negative word.
PLAIN_PAIRS = (
    *_ANSWER_PAIRS,
    *_pairs("case/control diseased|disease|sick/healthy abnormal/normal malignant/benign present/absent"),
)
ANSWERS = frozenset(word for yes, no in _ANSWER_PAIRS for word in yes | no)  # These mean nothing without their column.
YES_OR_NO = _YES_AND_NO[0] | _YES_AND_NO[1]
POSITIVE_RESULTS = frozenset(word for yes, _ in (*PLAIN_PAIRS[1:], _REACTIVE_OR_NOT) for word in yes)
NEGATIVE_RESULTS = frozenset(word for _, no in (*PLAIN_PAIRS[1:], _REACTIVE_OR_NOT) for word in no)

# What an analyser writes for a valid result that is neither, and for a failed run.
EQUIVOCAL = _set("equivocal|equiv|equiv.|eqv|indeterminate|borderline|inconclusive|grey zone|gray zone|grayzone")
INVALID = _set("invalid|error|err|qns|failed")

# In the place of a true condition, these say no more than a blank does.
NOT_VERIFIED = frozenset(
    f"{subject}not {done}"
    for subject in ("", "biopsy ")
    for done in ("done", "performed", "taken", "tested", "verified", "biopsied", "referred", "indicated", "available")
) | _spellings(
    "unverified|untested|notdone|not-done|not_done|no biopsy|no histology|no colposcopy|no reference|"
    "not examined|not assessed|pending|awaited|awaiting|awaiting result|result pending|biopsy pending|"
    "non fait|non faite|non réalisé|non réalisée|en attente|nicht durchgeführt|ausstehend|no realizado|no realizada|"
    "pendiente|não realizado|não realizada|pendente|non eseguito|non eseguita|未做"
)

# What an instrument writes where it found nothing.
NO_SIGNAL = _set(
    "undetermined|undet|undet.|undetectable|nd|n.d.|n.d|n/d|not detectable|non-detect|"
    "none detected|target not detected|tnd|no ct|noct|no cq|no amp|no amplification|no growth"
)
# Among numbers these are results without a value, so dropping them would bias the curve.
UNQUANTIFIED = _set(
    "neg|neg.|nég|nég.|pos|pos.|trace|tntc|low|high|lo|hi|over|under|overflow|ovrflw|oor|out of range|saturated"
).union(NO_SIGNAL, *_YES_AND_NO, *_POSITIVE_AND_NEGATIVE, *_DETECTED_OR_NOT, *_REACTIVE_OR_NOT)
UNQUANTIFIED_PHRASE = re.compile(r"[<>≤≥].*|(?:below|above|under|over|less than|more than|greater than) .*")

# Patterns of the marks that an analyser or an author puts beside a number, as when it is out of range.
_SIGNS = "[*∗†‡§!↑↓▲▼~≈^]"
MARK_WORD = "(?i:hh?|ll?|n|high|low|hi|lo|abn(?:ormal)?|crit(?:ical)?|pos(?:itive?)?|neg(?:ative?)?|est)"
_BRACKETED = rf"[(\[](?:{MARK_WORD}|[A-Ea-e+]|{_SIGNS}{{1,4}})[)\]]"
MARK_SIGN = rf"(?:{_SIGNS}{{1,4}}|{_BRACKETED}|[#?ᵃᵇᶜᵈ])"
MARK_BEFORE = rf"(?:{_SIGNS}{{1,4}}|{_BRACKETED}|(?i:hh?|ll?)(?=[ <>≤≥]))"  # H12 is a well, and #12 an ID

GRADE = re.compile(r"[0-9]\+|\++|\(\+\)|\+/-|±|[0-9] ?[a-d]")

SUMMARY = re.compile(
    r"(?:grand |sub)?total|sum|mean|average|avg|median|sd|s\.d\.?|std\.?(?: ?dev\.?)?|stdev|standard deviation|sem|cv|"
    r"%cv|cv%|min(?:imum)?|max(?:imum)?|range|count|n|summe|gesamt|mittelwert|moyenne|media|promedio|totaal|totale"
)
# These are also names and labels, so they mark a summary row only beside other signs.
WEAK_SUMMARY = _set("n|max|min|sd|cv|sem|media")

UNIT = re.compile(
    r"\(.*\)|\[.*\]|%|‰|°\s?[CF]|(?:[x×]?10\S{1,3})?[^\W\d]{0,7}/[0-9.]*\s?[^\W\d]{1,5}[23²³]?(?:/\S+)?|"
    r"(?i:years?|yrs?|days?|mmhg|[mcnµμu]m|[kmnpµμu]g|[mfµμu]l|od|rlu|rfu|a\.?u\.?|cycles|units?|sec|copies)"
)


def plain(text: str) -> str:
    """One spelling for the minus sign, as a label or a result."""
    return "-" if text in ("−", "–") else text


def is_excluded(text: str) -> bool:
    """Whether this cell was excluded in Prism."""
    return text.rstrip().casefold().endswith(EXCLUDED_IN_PRISM.casefold())


def name_words(name: str) -> str:
    """A column's name as plain words: `PatientID` and `patient_id` both give `patient id`."""
    return " ".join(re.findall(r"[^\W_]+°?|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
