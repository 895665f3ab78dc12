"""Words the way out of an error or a notice in flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocviewer.support.errors import InputError
from rocviewer.support.remedies import Remedy

if TYPE_CHECKING:
    from rocviewer.data.notice import Notice

_ABOUT_LETTERS = "If letters look wrong, name the file's encoding with --encoding, such as --encoding cp1250."
IN_FLAGS = {
    Remedy.CHOOSE_SHEET: "Name the one to read with --sheet.",
    Remedy.CHOOSE_JOINED_SHEET: "Name the one to read with --join-sheet.",
    Remedy.CHOOSE_HEADER_ROW: "Give --header-row the row with the column names, or 0 for none.",
    Remedy.CHOOSE_ENCODING: "Name the one that it was saved in with --encoding.",
    Remedy.CHECK_SEPARATOR: "Check --separator and --header-row.",
    Remedy.MEND_ROW: ("A value there may hold the separator. Correct that row, or check --separator and --header-row."),
    Remedy.CHOOSE_TRUTH: "Name it with --truth, or use --columns for data kept as one column per group.",
    Remedy.CHOOSE_TEST: "Name one with --score.",
    Remedy.CHANGE_TRUTH: (
        'Choose another column or, if it is a numeric reference, give a rule such as --positive ">=6.5".'
    ),
    Remedy.CHOOSE_POSITIVE: "Name that one with --positive.",
    Remedy.GIVE_TRUTH_RULE: ('Give a rule such as --positive ">=6.5", or name labels with --positive and --negative.'),
    Remedy.CHOOSE_BOTH_CLASSES: (
        "Name the positive ones with --positive and the negative ones with --negative; the rest are left out."
    ),
    Remedy.CHOOSE_HORIZON: "Give a --horizon {span}.",
    Remedy.COMPUTE_TIMES: 'Write --compute "Days=days([Date of test], [{column}])" --time Days.',
    Remedy.COMBINE_RECORDS: (
        'Make one row of each record with --id "{column}" --replicates first (or mean, for repeated '
        "results), or keep the rows of one event with --where."
    ),
    Remedy.CHOOSE_FEWER_GROUPS: (
        "Choose a column with a few, such as sex or site, or cut a number with --group-at 50,65."
    ),
    Remedy.NAME_COLUMN: 'Write --compute "NAME=FORMULA".',
    Remedy.CHOOSE_JOINED_ID: "Name its column of IDs with --join-id.",
    Remedy.JOIN_OWN_FILE: "Name the file to join to these cases with --validate-join.",
    Remedy.CHECK_IDS: "Check --id and --join-id.",
    Remedy.DROP_COUNTS_OR_REPLICATES: "Use either --count or --replicates.",
    Remedy.TAKE_AS_WEIGHTS: 'Counts must be whole numbers. For sampling weights, write --weight "{column}" instead.',
    Remedy.COMBINE_REPLICATES: ("Say how repeated results become one, such as --replicates mean or --replicates last."),
    Remedy.GIVE_PREVALENCE: "Give one between 0 and 1, as 0.02 or 2%.",
    Remedy.CHOOSE_TERMS: "Name its terms after its name.",
    Remedy.MAKE_LOWER_POSITIVE: "Add --lower {test}, or turn the rule round.",
    Remedy.MAKE_HIGHER_POSITIVE: "Remove --lower {test}, or turn the rule round.",
    Remedy.MARK_EQUIVOCAL: "Use --equivocal TEXT.",
    Remedy.ADD_TEST: "The tests are {tests}; add others with --score.",
    Remedy.KEEP_ONE_VALIDATION: "Use either --validate or --validate-where.",
    Remedy.OPEN_AS_HIT_RATE: "Add --hit-rate, which needs no miss.",
    Remedy.CHOOSE_BATCH: "Name its file with --apply.",
    Remedy.GIVE_RATE: "Give --{rate} {span}.",
    Remedy.CHOOSE_RATE: "Give --sensitivity, --specificity or both.",
    Remedy.PUT_LIMIT_BELOW_RATE: "Give an --above below the expected rate.",
    Remedy.LOWER_LIMIT: "Give a lower --above.",
    Remedy.GIVE_RATIO: "Give a --ratio {span}",
    Remedy.SWITCH_ON: "It needs --{option}.",
}


def way_out(error: InputError) -> str:
    """An error's advice: in flags, or in the window's words where those serve both."""
    advice = IN_FLAGS[error.remedy].format_map(error.details) if error.remedy else error.main_advice
    if error.may_be_garbled:
        return f"{advice} {_ABOUT_LETTERS}".strip()
    return advice


def notice_line(notice: Notice) -> str:
    """A notice as a line to print: its code and message, and the way out if its letters may be wrong."""
    line = f"notice [{notice.code}]: {notice.message}"
    return f"{line} {_ABOUT_LETTERS}" if notice.may_be_garbled else line


def for_command_line(error: InputError) -> str:
    """An error as the command line prints it: the problem, and then its way out."""
    return f"{error.problem} {way_out(error)}".strip()
