import errno
import os
import subprocess
import sys

import pytest

from rocviewer.io.atomic import write_all
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Cancelled


def test_a_failed_write_leaves_every_earlier_file(tmp_path):
    def fill_the_disk(stream):
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    first = tmp_path / "a"
    second = tmp_path / "b"
    for path in (first, second):
        path.write_text("earlier")
    with pytest.raises(InputError, match="b cannot be written: the disk is full"):
        write_all([(first, lambda stream: stream.write(b"new")), (second, fill_the_disk)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "earlier", "b": "earlier"}


def test_an_input_is_safe_under_another_name(tmp_path):
    data = tmp_path / "data"
    alias = tmp_path / "alias"
    data.write_text("cases")
    alias.hardlink_to(data)
    with pytest.raises(InputError, match="never overwritten"):
        write_all([(alias, lambda stream: stream.write(b"new"))], [data])


def test_a_cancel_after_the_last_byte_still_replaces_nothing(tmp_path):
    def cancel(_share):
        raise Cancelled

    (tmp_path / "a").write_text("earlier")
    with pytest.raises(Cancelled):
        write_all([(tmp_path / "a", lambda stream: stream.write(b"new"))], progress=cancel)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "earlier"}


SLOW_SAVE = """
import sys
from pathlib import Path
from rocviewer.io.atomic import write_all

def write(stream):
    print("writing", flush=True)
    stream.write(sys.stdin.readline().encode())

write_all([(Path(sys.argv[1]), write)])
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_save_clears_the_draft_of_a_killed_save_but_not_of_a_running_one(tmp_path, is_killed):
    (tmp_path / "download.part").write_text("not ours")
    command = [sys.executable, "-c", SLOW_SAVE, tmp_path / "slow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        (draft,) = set(tmp_path.iterdir()) - {tmp_path / "download.part"}
        assert not draft.name.startswith(".")
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        if is_killed:
            other.kill()
            other.wait()
        write_all([(tmp_path / "quick", lambda stream: stream.write(b"new"))])
        assert draft.exists() != is_killed
    finished = set() if is_killed else {"slow"}
    assert {path.name for path in tmp_path.iterdir()} == {"download.part", "quick", *finished}
