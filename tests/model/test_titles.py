from rocviewer.model.edits.project_edits import add_study
from rocviewer.model.edits.study_edits import name_classes
from rocviewer.model.project import Project
from tests.support import study_from


def test_a_duplicates_title_goes_on_following_its_classes():
    study = name_classes(study_from([0, 1], x=[1, 2]), "Cancer", "Benign")
    project = add_study(Project((study,)), study)
    assert project.current.title == "Cancer vs Benign (2)"
    assert project.with_study(name_classes(project.current, "Cancer", "Healthy")).current.title == "Cancer vs Healthy"
