"""Small studies for the faults that the random ones showed."""

from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.projects import project_from
from rocviewer.export.json_form import json_form
from rocviewer.workflows.calls import call_rows
from rocviewer.workflows.exporting import view_of


def view_for(tmp_path, header, rows, *flags):
    path = tmp_path / "cases.csv"
    path.write_text("\n".join([header, *rows.split()]))
    words = [str(path), "--truth", "Truth", "--positive", "yes", "--score", "A", *flags]
    return view_of(*project_from(parse_arguments(words)))


def test_a_limit_that_the_threshold_names_is_called_alike_in_any_batch(tmp_path):
    batch = tmp_path / "batch.csv"
    batch.write_text("A\n<3\n2\n8\n")
    rows = "yes,<3 yes,8 yes,9 no,4 no,5"
    view = view_for(tmp_path, "Truth,A", rows, "--choose", "sens:1", "--apply", str(batch))
    assert [line[5] for line in call_rows(view)][1:] == ["positive", "negative", "positive"]


def test_the_json_spells_a_groups_threshold_that_is_no_number(tmp_path):
    rows = "yes,<3,x yes,8,x no,4,x yes,9,y yes,7,y no,5,y"
    view = view_for(tmp_path, "Truth,A,Site", rows, "--choose", "sens:1", "--group", "Site", "--per-group")
    groups = json_form(view)["classifiers"][0]["per_group"]["groups"]
    assert [group["text"] for group in groups] == ["<3 or above", "≥ 7"]


def test_no_threshold_is_chosen_for_leaving_a_whole_class_undecided(tmp_path):
    # At ≥ 13 both negatives lie in the zone, and there is no specificity.
    rows = "yes,13,x no,7,x yes,13,y no,3,y"
    flags = "--equivocal-zone", "A", "1", "2", "--count-equivocal", "left-out", "--group", "Site", "--per-group"
    view = view_for(tmp_path, "Truth,A,Site", rows, *flags)
    assert view.threshold.counts.negatives == 2


def test_a_target_is_met_exactly_where_equivocal_calls_are_left_out(tmp_path):
    # At ≥ 20 the limit is left out, and 9 of the other 10 negatives are cleared.
    rows = "yes,20 yes,0.5 no,>10 no,21 " + " ".join(f"no,{number}" for number in range(1, 10))
    view = view_for(tmp_path, "Truth,A", rows, "--choose", "spec:0.9", "--count-equivocal", "left-out")
    assert view.threshold.text == "≥ 20"


def test_a_choice_knows_that_a_formula_of_a_limit_lies_above_its_rank(tmp_path):
    # Twice ">5" ranks at 10, and yet is positive at > 10, which alone parts the classes.
    view = view_for(tmp_path, "Truth,Half", "yes,>5 yes,>5 no,5 no,2 no,1", "--compute", "A=2*Half")
    assert view.threshold.text == "> 10"


def test_a_row_without_a_truth_has_no_say_in_which_limit_is_outermost(tmp_path):
    view = view_for(tmp_path, "Truth,A", "yes,<3 yes,8 yes,9 no,4 no,5 ,1", "--choose", "sens:1")
    assert view.threshold.counts.tp == 3
