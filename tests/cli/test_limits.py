"""Every parameter at zero, at its limits and past them: it runs correctly, or is refused.

MEMGROVE_COMBINATIONS=3000 is a wider search, which also tries more values alone.
"""

import json
import os
import random
import re
import resource
import subprocess
from dataclasses import dataclass

import pytest
from conftest import MEMGROVE, SCHEMES, TIMINGS

WIDE = "MEMGROVE_COMBINATIONS" in os.environ
COMBINATIONS = int(os.environ.get("MEMGROVE_COMBINATIONS", 60))
MOST_CPU_SECONDS = 60
MOST_KIB = 2**20
UNITS = [
    {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50},
    {"ps": 1, "ns": 10**3, "us": 10**6, "ms": 10**9, "s": 10**12},
    {"Hz": 1, "MHz": 10**6, "GHz": 10**9},
    {"": 1},
]
# These say how much work to do, so their upper limits take days.
LENGTHS = {"leak.traces", "leak.writes", "attack.trials", "crash.trials", "crash.requests"}
LENGTHS |= {"crash.attacks", "crash.prefill", "traffic.requests"}
# A cache holds real bytes, so its upper limit takes as much of the host's memory.
CAPACITIES = {"l1i.size", "l1d.size", "l2.size"}
SHORT = {"traffic.requests": 400, "leak.traces": 100, "leak.writes": 100, "attack.trials": 1}
SHORT |= {"crash.trials": 2, "crash.requests": 10, "crash.attacks": 1}

TRAFFIC = ("run", "--traffic", "mix")
PROGRAM = ("run", "--workload", "queue", "--", "--count", "5")
TRACE = ("run", "--trace", "-")
READERS = {"trace": TRACE, "attack": ("attack", "-j1"), "crash": ("crash", "-j1")}
READERS |= {"leak": ("leak", "-j1", "--core", "aes-encrypt-round-dom1")}
READERS |= dict.fromkeys(["cpu", "l1i", "l1d", "l2", "os"], PROGRAM)
# Settings may rightly bring these about.
FAILURES = "counter.* exhausted|out of simulated memory"


@dataclass
class Parameter:
    key: str
    inside: list[str]
    outside: list[str]

    @property
    def section(self):
        return self.key.split(".")[0]


def parameter_of(declared):
    key = declared["key"]
    bounds = re.match(r"(\d+)(\w*) to (\d+)(\w*)", declared["range"])
    if not bounds:
        return Parameter(key, declared["range"].removesuffix(", or a list").split(", "), ["0"])
    units = next(units for units in UNITS if bounds[4] in units)
    least, most = (int(bounds[at]) * units[bounds[at + 1]] for at in (1, 3))
    small = [n for n in (2 * max(least, 1), 16 * max(least, 1)) if n < most]
    inside = (
        [least] if key in LENGTHS else [least, *small, most // 32 if key in CAPACITIES else most]
    )
    outside = sorted({0, least - 1, most + 1} - {least})
    unit = next(iter(units))
    return Parameter(key, [f"{n}{unit}" for n in inside], [f"{n}{unit}" for n in outside])


def output_of(*words):
    return subprocess.run([MEMGROVE, *words], capture_output=True, text=True, check=True).stdout


PARAMETERS = list(map(parameter_of, json.loads(output_of("list", "--json", "-"))["parameters"]))
ANY_KEY = "|".join(re.escape(parameter.key) for parameter in PARAMETERS)


@pytest.fixture(scope="module")
def right_output():
    return output_of(*PROGRAM)


@pytest.fixture
def attempt(tmp_path, right_output):
    """Returns the message of a refusal, or None after a correct run."""

    def run(words, settings):
        saved, out, err, trace = (tmp_path / name for name in ("result", "out", "err", "trace"))
        saved.unlink(missing_ok=True)
        trace.write_text("0: write 0x0\n9: read 0x0\n")
        changes = [f"--set={key}={value}" for key, value in (SHORT | settings).items()]
        line = [MEMGROVE, words[0], "--json", saved, *changes, *words[1:]]
        with trace.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(line, stdin=stdin, stdout=stdout, stderr=stderr)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
        _, ending, usage = os.wait4(process.pid, 0)
        status = process.returncode = os.waitstatus_to_exitcode(ending)
        message = err.read_text()
        story = f"{' '.join(map(str, line))}\nended with {status}: {message}"

        assert usage.ru_maxrss < MOST_KIB, story
        if status == 2:
            assert re.search(f"{ANY_KEY}|standard input:.* expected", message), story
            assert not saved.exists(), story
            return message
        assert status == 0 or (status == 1 and re.search(FAILURES, message)), story
        if status == 1:
            return None
        result = json.loads(saved.read_text())
        if words[0] == "run" and result["ending"]["reason"] != "limit":
            assert result["requests"]["completed"] > 0, story
            assert out.read_text() == (right_output if words == PROGRAM else ""), story
        if words[0] == "crash" and result["config"]["protection"]["recovery"] != "none":
            assert result["recovered"] == result["trials"], story
        return None

    return run


@pytest.mark.parametrize("section", dict.fromkeys(parameter.section for parameter in PARAMETERS))
def test_each_parameter_alone(attempt, section):
    words = READERS.get(section, TRAFFIC)
    chance = random.Random(section)
    for parameter in (parameter for parameter in PARAMETERS if parameter.section == section):
        for value in parameter.outside:
            assert f"{parameter.key}: " in (attempt(words, {parameter.key: value}) or ""), value
        ends = dict.fromkeys([parameter.inside[0], parameter.inside[-1]])
        for value in parameter.inside if WIDE else ends:
            for timing in TIMINGS if WIDE else [chance.choice(TIMINGS)]:
                attempt(
                    words, {"timing": timing, "protection.scheme": "elm2", parameter.key: value}
                )


@pytest.mark.parametrize("seed", range(COMBINATIONS))
def test_parameters_together(attempt, seed):
    chance = random.Random(seed)
    words = chance.choice(
        [TRAFFIC] * 4 + [PROGRAM] * 3 + [("cost",), *map(READERS.get, ["attack", "crash"])]
    )
    # Most faults lie between the parameters of one model, or between the engine and another.
    sections = {"protection", "engine", chance.choice(PARAMETERS).section} - {"tamper"}
    near = [parameter for parameter in PARAMETERS if parameter.section in sections]
    settings = {"timing": chance.choice(TIMINGS), "protection.scheme": chance.choice(SCHEMES)}
    settings |= {
        parameter.key: chance.choice(parameter.inside) for parameter in chance.sample(near, 12)
    }
    # A refusal would leave the rest untried, so each is followed by a try without what it names.
    while message := attempt(words, settings):
        named = [key for key in settings if key in message]
        del settings[named[-1] if named else list(settings)[-1]]
