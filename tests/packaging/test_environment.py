import os
import shutil
import sys

import pytest

import environment


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_an_ordinary_user_is_given_the_one_command(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda _: "found")
    missing = environment.missing_packages({"libc.so.6": "libc6", "libabsent.so.1": "libabsent1"})
    with pytest.raises(environment.SetupError, match=r"sudo apt-get install -y libabsent1$"):
        environment.install_system_packages(missing)
