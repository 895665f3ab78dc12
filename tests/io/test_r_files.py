import base64
import bz2
import gzip
import lzma

import pytest

from rocviewer.data.table import Reading
from rocviewer.io import limits
from rocviewer.io.formats import format_of
from rocviewer.io.r_files import read_r
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.io.test_prism import cells
from tests.support import source_of

# Written by R's saveRDS(compress = "xz"). The test of each kind of column says how it was made.
FRAME = (
    "/Td6WFoAAAFpIt42AgAhARYAAAB0L+Wj4AZ4Aj5dACwCfBn5r/QdSaDkt5HeFBOjk6abhgJ+spsxIa+xcLOiX585tycItdpAOqOBRqea45hi3J3P"
    "1QQItSjNvXRbe++4966jf+OhhNK5STj89BVKalQtX2GBvWn8GK9++5QYiCkzbV/RnxFB14hGwIZcFhlgWz5xrviZiOD0xb4qzWWEzFO68GN7wXXL"
    "MRDkK5r+U2bF+7JGP4AnD4YBscI1SawtBoEbXo8gorLDadjmX8WLLY6dSBueeCc9Te1GzrUzo0oUyVKlCAFCp83ed/d3hS2YMfGWJIMNcOEauVjD"
    "c1Egd+NABl4ThqTIcqcHWgC7r7vleZDco3RRgnD+iItqqlK1OBIGuDQOFp+QDNhY1PwX2nthdgKl4WOjZ00/CqJAPbQjpwQArrDK9RqISTCZRnMD"
    "Uk/Atz76qZcxBFLJRX+JQ6u3FJA0KUVHOfHdqot8IK6fKSltKAM/WhYHulXdP32PeV9tEJMymNxv2kYhPb9n61uF4L72zzlY8jOokhwlZZ5vZKNQ"
    "lAuCG5ogGxBcatX4fh1XU2T5OF/Bm7JESbwgZcF7tav1iGSj2uFCJeE1bFUz8f2D0xkelKg5d7rGNNZutyUiOvFKP+QRXQK0EI6Ph1FqvvWHnWQi"
    "KYwVqQ+7YVR92oB3mRLDDgSYG7/4q6nh4LBpyx+llYtcV4t752h6gQDaMAHHCAu4W5Yny1qCtWn1bQRC102jSkzrZ1r1mkuNpUOUtMml8sk6UKjO"
    "1S4lOwqu54fj8sFELu2VWAAAAAB7vhKkAAHWBPkMAABmLcYAPjANiwIAAAAAAVla"
)
# save(first, second, f), where first has the row names a and b, and f is a function.
WORKSPACE = (
    "/Td6WFoAAAFpIt42AgAhARwAAAAQz1jM4AHIALddACkRB1RoEeRuUsqgM8Uk7tQ5elsVGUEww2DPChZr0pe2YyLiRSJEMnEm5B15+xa7TVsx38Ii"
    "RzplMBEw+Zn+zq/aJ/b4PBU+rSP+O4ZQEnjC77t72AwTDn4OHg0g6dMls2efOc9H85EVuMXtd4V2WF0/+YyYmNMTYRQJv7PFZ9czLQO25p6kE91F"
    "rzSl+CaSeFE7rCDisTXp2W4h8A9MC5TJqlt6uSc/glF5uq+m6RFb2K4GL4LXAAAATNMcPgABzwHJAwAA2U6IFz4wDYsCAAAAAAFZWg=="
)
PLAIN = lzma.decompress(base64.b64decode(FRAME))


def test_each_kind_of_column():
    assert cells(read_r(PLAIN, Reading()), 4) == {
        "truth": ["ill", "well", "", "ill"],  # a factor with the levels well, ill
        "x": ["6.1", "", "inf", "0"],
        "n": ["1", "", "3", "4"],  # integers
        "dose": ["10", "2.5", "10", "40"],  # factor(c(10, 2.5, 10, 40))
        "ok": ["TRUE", "FALSE", "", "TRUE"],
        "day": ["2023-07-01", "", "1960-01-01", "2024-02-29"],
        "at": ["2023-07-01 00:30:00", "", "", ""],  # in Europe/Berlin
        "site": ["Łódź", "", "", "Köln"],  # UTF-8, NA, empty, Latin-1
        "id": ["1", "", "3", "100000"],  # as.character(c(1L, NA, 3L, 100000L))
        "r": ["0.3", "", "100000", "0.333333333333333"],  # as.character(c(0.1 + 0.2, NA, 1e5, 1 / 3))
        "seq": ["1", "2", "3", "4"],  # 1:4
        "z": ["-1", "0", "1", ""],  # scale(c(1, 2, 3, NA)); a column of lists follows
        "lab": ["yes", "no", "", "yes"],  # haven's labels, with na_values = 9
    }


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_each_compression(pack):
    content = pack(PLAIN)
    assert "rds" in format_of(content).endings
    assert read_r(content, Reading()).columns[1].cell(0) == "6.1"


def test_each_data_frame_is_a_sheet():
    content = base64.b64decode(WORKSPACE)
    with pytest.raises(InputError, match="“first” and “second”"):
        read_r(content, Reading())
    assert cells(read_table(source_of(content), Reading(sheet="first")), 2) == {
        "Row name": ["a", "b"],
        "x": ["1.5", "2"],
    }


@pytest.mark.parametrize("content", [PLAIN[:-9], PLAIN[:200], gzip.compress(PLAIN)[:-30]], ids=["end", "column", "gz"])
def test_a_cut_off_file_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        read_table(source_of(content))


def test_another_compressed_file_is_called_an_archive():
    with pytest.raises(InputError, match="compressed archive"):
        read_r(gzip.compress(b"truth,x\n1,2\n"), Reading())


@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 1000), ("MAX_ROWS", 3)])
def test_the_limits_hold_for_what_is_unpacked(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read_r(base64.b64decode(FRAME), Reading())
