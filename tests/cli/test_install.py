"""What `cmake --install` leaves, after its prefix has moved."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import BUILD, MEMGROVE, ROOT


def call(*line, status=0, **more):
    done = subprocess.run(line, capture_output=True, text=True, timeout=600, **more)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def prefix(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved here")


def test_the_program_compares_and_reports_from_anywhere(prefix, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(prefix / "bin/memgrove")
    assert f"libstdc++.so.6 => {prefix}" in call("ldd", link.resolve())
    short = ["--workload", "queue", "--", "--count", "20"]
    call(link, "compare", "sgx", "--json", "mine.json", *short, cwd=tmp_path)

    bare = os.environ | {"MEMGROVE_PYTHON": "no-such-python"}
    requirements = prefix / "share/memgrove/report/requirements.txt"
    assert str(requirements) in call(link, "report", "mine.json", status=1, cwd=tmp_path, env=bare)
    assert "matplotlib" in requirements.read_text()
    call(link, "report", "mine.json", cwd=tmp_path, env=bare | {"MEMGROVE_PYTHON": sys.executable})
    assert "Crystalor" in (tmp_path / "mine-report/report.html").read_text()


def test_an_outside_project_finds_the_models(prefix, tmp_path):
    for file in (prefix / "lib/cmake/memgrove").iterdir():
        assert not re.search(f"{re.escape(str(ROOT))}/|{re.escape(str(BUILD))}", file.read_text())
    build = tmp_path / "build"
    call("cmake", "-S", ROOT / "docs/example", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", build)
    printed = subprocess.check_output(build / "two_engines", text=True)
    for name in ("elm", "meas"):
        assert f'{name} reads "a secret that the RAM must never see"' in printed
        assert f"{name} stores ciphertext, and refuses a flipped bit" in printed


def test_the_man_page_has_all_of_the_help(prefix):
    page = (prefix / "share/man/man1/memgrove.1").read_text()
    text = page.replace("\\-", "-").replace("\\(ga", "`")
    overview = call(MEMGROVE, "--help")
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    assert {"run", "list"} < set(commands)
    for command in commands:
        words = call(MEMGROVE, command, "--help").split()
        section = text.split(f".SS memgrove {command} ")[1].split(".SS")[0]
        missing = {word for word in words if word not in section}
        assert missing <= {"Usage:", "Options:"}, command
    assert all(
        word.rstrip(":.").upper() in text.upper() for word in overview.split("Commands:")[1].split()
    )


def test_the_version_is_the_one_in_results():
    listed = subprocess.check_output([MEMGROVE, "list", "--json", "-"], stderr=subprocess.DEVNULL)
    assert call(MEMGROVE, "--version") == f"memgrove {json.loads(listed)['version']}\n"


@pytest.mark.parametrize(("header", "status"), [("base/units.hpp", 0), ("engine/engine.hpp", 1)])
def test_the_build_refuses_an_include_against_the_layers(tmp_path, header, status):
    (tmp_path / "models/memory").mkdir(parents=True)
    (tmp_path / "models/memory/new.hpp").write_text(f'#include "{header}"\n')
    script = ROOT / "tools/cmake/check_layers.cmake"
    call("cmake", f"-DROOT={tmp_path}", f"-DTABLE={BUILD}/layers.txt", "-P", script, status=status)
