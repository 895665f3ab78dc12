import base64
import struct
import zlib

import pandas as pd
import pyreadstat
import pytest

from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.io.sas import read_transport
from rocviewer.support.errors import InputError
from tests.io.test_prism import cells
from tests.support import source_of

# Written by R's haven::write_sas, and compressed.
PACKED = (
    "eNrt2r1LQlEYx/HnqoGRgYKBQ9AlGpzCSxK1eSGD6Dbp0Ng7BGFLQU3V7tQf0T8QtAVRQ0sQLdHWXmtU0IvdN0uP3hSsIfp+HB7O75znXO9whwNH"
    "5Mvp3d7cYTJxebwfle5zo5waiCdGRAZFE0O+lawbFcyCPjll5SfMolnIF/Ug0oLT76+7f9i9NWtqPWdFXCSkxOPDGSNjzGTsmrXrqLVa2twSAAAA"
    "AAAAAAAAAAD+o6j9E7mJeaN0uH72xM9TSlfZz7PVQPPKbEAe83NLyS96vJpT9w/IrYAcAAAA+GnvLxVXu+vTEumov9Pnq1699spYwwlA7H+qudXR"
    "5Y5D0qvM1/K3quifSb+/QvffekiUo4S8NfTYq5W7ws793dL6xvLS/LZzPzj/aHNyda8nWzvv3OfXSMB8uNUG8eZxRcHXgT9J876MFVcqN312tFZy"
    "k4PrJmfsq+edal1oFi42hAAAAAAA4Nd9ACA6hYI="
)
DATA_SET = zlib.decompress(base64.b64decode(PACKED))
ONE = bytes.fromhex("4110000000000000")  # in IBM's floating point


@pytest.fixture
def transport(tmp_path):
    def saved(name="LAB", version=5, **columns):
        pyreadstat.write_xport(pd.DataFrame(columns), tmp_path / "a.xpt", table_name=name, file_format_version=version)
        return (tmp_path / "a.xpt").read_bytes()

    return saved


def test_a_data_set():
    assert cells(read_table(source_of(DATA_SET)), 2) == {
        "x": ["6.1", "0"],
        "note": ["Köln", ""],
        "day": ["2023-07-01", ""],
    }


@pytest.mark.parametrize("version", [5, 8])
@pytest.mark.parametrize(
    ("stored", "shown"), [(b"\0", "0"), (b"\0\x10", "0"), (b".", ""), (b"A", ""), (b"Z", ""), (b"_", ""), (ONE, "1")]
)
def test_zero_and_special_missing_values(transport, version, stored, shown):
    content = transport(version=version, x=[6.1, 1.0, 3.0]).replace(ONE, stored.ljust(8, b"\0"))
    assert cells(read_transport(content, Reading()), 3) == {"x": ["6.1", shown, "3"]}


def test_a_shortened_number_is_the_decimal_that_was_entered(transport):
    content = transport(x=[6.1, -0.3, 1234.5])
    head = content[:-80]
    rows = content[-80:]
    head = head.replace(struct.pack(">4h", 1, 0, 8, 1), struct.pack(">4h", 1, 0, 4, 1))
    short = b"".join(rows[start : start + 4] for start in (0, 8, 16)).ljust(80)
    assert read_transport(head + short, Reading()).columns[0].numbers.tolist() == [6.1, -0.3, 1234.5]


@pytest.mark.parametrize("version", [5, 8])
def test_each_data_set_is_a_sheet(transport, version):
    content = transport("LAB", version, x=[1.0, 2.0]) + transport("VISITS", version, y=[7.0])[240:]
    with pytest.raises(InputError, match="“LAB” and “VISITS”"):
        read_transport(content, Reading())
    assert read_transport(content, Reading(sheet="lab")).columns[0].numbers.tolist() == [1, 2]
    assert read_transport(content, Reading(sheet="visits")).columns[0].numbers.tolist() == [7]


@pytest.mark.parametrize("lost", [3, 160])
def test_a_cut_off_transport_file_is_refused(transport, lost):
    content = transport(x=[1.5] * 10, y=[2.5] * 10, z=[3.5] * 10)
    with pytest.raises(InputError, match="SAS file is damaged or cut off"):
        read_transport(content[:-lost], Reading())


def test_a_cut_off_data_set_is_refused():
    with pytest.raises(InputError, match="SAS file is damaged or cut off"):
        read_table(source_of(DATA_SET[:-4096]))
