"""Runs the built program as a user would."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MEMGROVE_BUILD", ROOT / "build")).resolve()
MEMGROVE = BUILD / "bin/memgrove"
WORKLOADS = BUILD / "share/memgrove/workloads"
GUESTS = BUILD / "tests/guests"
TREES = ["sit", "sit-incremental", "elm1", "elm2", "crystalor", "meas-v1", "meas-v2"]
TREES += ["sundae", "lbbb", "tec", "merkle", "bonsai"]
SCHEMES = ["none", "xts", "ae", *TREES]
TIMINGS = ["lt", "at"]


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    result: dict | None


def changes(settings):
    """`l2__size="1MiB"` becomes `--set l2.size=1MiB`."""
    return [f"--set={key.replace('__', '.')}={value}" for key, value in settings.items()]


@pytest.fixture
def memgrove(tmp_path):
    def run(command, *words, status=0, stdin=b"", **settings):
        saved = tmp_path / "result.json"
        saved.unlink(missing_ok=True)
        line = [MEMGROVE, command, "--json", saved, *changes(settings), *map(str, words)]
        done = subprocess.run(line, input=stdin, capture_output=True, cwd=tmp_path, timeout=120)
        err = done.stderr.decode(errors="replace")
        assert done.returncode == status, err
        result = json.loads(saved.read_text()) if saved.exists() else None
        return Outcome(done.returncode, done.stdout.decode(), err, result)

    return run


def figures(result):
    """What must not depend on the host or on how the input was named."""
    apart = ("host_seconds", "config", "automatic", "hardware")
    return {key: value for key, value in result.items() if key not in apart}
