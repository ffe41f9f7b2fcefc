"""What the tests of sweeps and of reports share."""

import csv
import json
import os
import shlex
import subprocess

from conftest import MEMGROVE

SHORT = '[set]\n"traffic.requests" = 500\n'
AWKWARD = ["<script>", "=1+1", "a'; b_&%", "</script><img src=x onerror=alert(1)>", "$\\bad{$|"]


def call(folder, *words, status=0, **more):
    done = subprocess.run(
        [MEMGROVE, *words], cwd=folder, capture_output=True, text=True, timeout=120, **more
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def sweep(folder, study, *words, status=0, output="out", **more):
    (folder / "study.toml").write_text(study)
    return call(folder, "sweep", "study.toml", "-o", output, *words, status=status, **more)


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def rows(folder, output="out"):
    return [r for r in read_csv(folder / output / "results.csv") if r["baseline"] == "false"]


def repeat(folder, command):
    """The result of a command line from a table or a page, run by a shell."""
    line = command.replace("memgrove run", f"{shlex.quote(str(MEMGROVE))} run --json again.json")
    subprocess.run(line, shell=True, cwd=folder, check=True, capture_output=True)
    return json.loads((folder / "again.json").read_text())


def summary_of(folder, *words):
    """The arithmetic alone: `true` stands in for the Python that draws."""
    words = ["report", "out", "-o", "undrawn", "--json", "summary.json", *words]
    call(folder, *words, env=os.environ | {"MEMGROVE_PYTHON": "true"})
    return json.loads((folder / "summary.json").read_text())


def value(summary, design, name):
    return design["values"][[measure["name"] for measure in summary["measures"]].index(name)]
