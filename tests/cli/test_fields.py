"""Every field of every command's JSON result is named in the manual."""

import json
import re

import pytest
from conftest import ROOT
from sweeps import call

TRAFFIC = ["--traffic", "mix", "--set=traffic.requests=50"]
PROGRAM = ["--workload", "queue", "--", "--count", 5]
TRIALS = ["--set=attack.trials=1", "--set=crash.trials=1", "--set=crash.attacks=1"]
LEAK = ["--set=leak.traces=100", "--set=leak.writes=100", "--set=leak.noise=0"]
MEAS = ["--set=protection.scheme=meas-v2", "--set=protection.depth=1"]
SPOOF = ["--set=tamper.kind=spoof", "--set=tamper.at=0", "--set=traffic.footprint=64"]
STUDY = """
results = ["run", "attack", "crash"]
set = { attack.trials = 1, crash = { trials = 1, attacks = 1 }, protection.size = "1MiB" }
[[part]]
name = "ranked"
sweep.protection.arity = [3, 8, 16]
sweep.protection.counters = ["plain", "none"]
sweep.traffic = [{ name = "mix", traffic.requests = 50 }]
[[part]]
name = "quoted"
results = []
quoted = [{ measure = "depth", values = [5] }]
"""

# The page that describes each command's own fields, and command lines with their exit status.
CASES = {
    "run": ("results.md", [(PROGRAM, 0), (["--trace", "trace"], 0), ([*TRAFFIC, *SPOOF], 1)]),
    "compare": ("results.md", [([*TRAFFIC, "--set=protection.tag_bits=128"], 0)]),
    "cost": ("results.md", [(["nvm-4tb"], 0)]),
    "attack": ("results.md", [([*MEAS, *TRIALS], 0)]),
    "crash": ("results.md", [(["nvm-4tb", *TRIALS], 0)]),
    "leak": ("leakage.md", [([*MEAS, *LEAK, "--set=engine.core=round"], 0)]),
    "sweep": ("studies.md", [(["study.toml", "--dry-run"], 1)]),
    "report": ("reports.md", [(["out"], 0)]),
    "vectors": ("results.md", [(["vectors"], 2)]),
    "conform": ("results.md", [(["example-multiplier"], 0)]),
    "list": ("results.md", [([], 0)]),
}
# Their keys are parameters, axes, inputs or kinds of attack.
OPEN = {"config", "automatic", "axes", "require", "values", "slowdowns", "attacks"}
# Other pages have the parameters, the campaigns that a report copies from `leak`, and vectors.
ELSEWHERE = {"config", "leak", "vectors"}


def fields_of(value, is_open=False):
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item)}
    if not isinstance(value, dict):
        return set()
    inner = (fields_of(item, key in OPEN) for key, item in value.items() if key not in ELSEWHERE)
    return set().union(() if is_open else value, *inner)


def named_in(text):
    code = re.findall(r"`([^`\n]+)`", re.sub(r"(?ms)^```.*?^```", "", text))
    return {name for words in code if " " not in words for name in words.split(".")}


def documented_for(page):
    """The opening of results.md holds for every command."""
    opening = (ROOT / "docs/results.md").read_text().split("\n## ")[0]
    return named_in(opening) | named_in((ROOT / "docs" / page).read_text())


def test_every_command_is_tried(tmp_path):
    commands = re.findall(r"^  ([a-z]+)  ", call(tmp_path, "--help"), re.MULTILINE)
    assert set(commands) == set(CASES)


@pytest.mark.parametrize("command", CASES)
def test_every_field_is_documented(memgrove, tmp_path, monkeypatch, command):
    vector = {"algorithm": "pxor-hash", "key": "00" * 16, "input": "00" * 16}
    (tmp_path / "vectors").write_text(json.dumps(vector) + "\nnot a vector\n")
    (tmp_path / "trace").write_text("LD 64\n")
    (tmp_path / "study.toml").write_text(STUDY)
    if command == "report":
        call(tmp_path, "sweep", "study.toml", "-o", "out", status=1)
        monkeypatch.setenv("MEMGROVE_PYTHON", "true")

    page, lines = CASES[command]
    for words, status in lines:
        fields = fields_of(memgrove(command, *words, status=status).result)
        assert "format" in fields
        missing = fields - documented_for(page)
        assert not missing, f"{page} lacks {' '.join(sorted(missing))}"


def test_a_field_that_is_not_named_is_noticed():
    result = {"a": [{"b": 1, "c": {"d": 2}}], "config": {"e": 3}, "slowdowns": {"f": {"g": 4}}}
    text = "`a`, `c.d`, `config` and `slowdowns`; b, `run g`\n```\n`g`\n```"
    assert fields_of(result) - named_in(text) == {"b", "g"}
