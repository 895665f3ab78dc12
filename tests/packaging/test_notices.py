import json
from importlib import metadata

import pytest
from PySide6.QtCore import qVersion

import contents
from rocviewer.workflows.licences import components_of, installed_components


@pytest.fixture(scope="module")
def notices():
    return {component.name: " ".join(component.text.split()) for component in installed_components()}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ICU", "Unicode, Inc."),
        ("HarfBuzz", "Behdad Esfahbod"),
        ("FreeType", "Portions of this software are copyright © The FreeType Project"),
        ("PCRE2", "University of Cambridge"),
        ("calamine", "Johann Tuffe"),
        ("GNU libiconv", "Version 2.1, February 1999"),
        ("GNU libiconv", "https://github.com/lxml/lxml"),
        ("LibTIFF", "Sam Leffler"),
        ("LibTIFF", "The Regents of the University of California"),
        ("Qt and PySide6", "qtimageformats"),
        ("Other libraries inside Qt", "based in part on the work of the Independent JPEG Group"),
    ],
)
def test_libraries_inside_others_have_their_notices(notices, name, words):
    assert words in notices[name]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("chardet", "Dan Blanchard"),
        ("cattrs", "Tin Tvrtković"),
        ("attrs", "Hynek Schlawack"),
        ("rdata", "Rdata developers"),
        ("xarray", "Apache License"),
    ],
)
def test_a_package_brings_its_own_licence(name, words):
    assert words in next(component.text for component in components_of([name]) if component.name == name)


def test_a_build_keeps_the_models_that_detect_an_encoding():
    models = [(str(file), "", "DATA") for file in metadata.files("chardet") if file.suffix == ".bin"]
    assert models
    assert contents.wanted_data(models, []) == models


def test_the_source_that_is_offered_is_that_of_the_qt_in_use(notices):
    assert f"/{qVersion()}/submodules/" in notices["Qt and PySide6"]


def test_every_rust_library_that_the_wheel_declares_is_named(notices):
    (listing,) = (file for file in metadata.files("python-calamine") if file.name.endswith(".cyclonedx.json"))
    crates = [
        component["name"]
        for component in json.loads(listing.read_binary())["components"]
        if component["scope"] == "required"
    ]
    assert "calamine" in crates
    assert [name for name in crates if f" {name}: " not in notices["calamine"]] == []
