"""Ctrl-C ends a run or a campaign with its results so far, marked as such."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import GUESTS, MEMGROVE, TIMINGS


def catches_interrupts(process):
    caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    return int(caught, 16) >> (signal.SIGINT - 1) & 1


def interrupt(folder, command, *words, typed=b""):
    """Standard input gets `typed`, and then stays open and silent."""
    jobs = [] if command == "run" else ["--jobs=1"]
    line = [MEMGROVE, command, *jobs, "--json=result.json", *words]
    with subprocess.Popen(line, cwd=folder, process_group=0, stdin=subprocess.PIPE) as process:
        try:
            os.write(process.stdin.fileno(), typed)
            while process.poll() is None and not catches_interrupts(process):
                time.sleep(0.01)
            time.sleep(0.2)
            # As a terminal does, to the workers too.
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(timeout=60) == 1
        finally:
            process.kill()
    saved = folder / "result.json"
    return json.loads(saved.read_text()) if saved.exists() else None


@pytest.mark.parametrize(
    "words",
    [
        ["attack", "--set=attack.trials=1e7"],
        ["crash", "--set=crash.trials=1e7"],
        ["leak", "--core=aes-encrypt-round", "--set=leak.traces=1e9"],
    ],
    ids=lambda words: words[0],
)
def test_trials_say_that_they_were_cut_short(tmp_path, words):
    assert interrupt(tmp_path, *words)["interrupted"]


def test_a_comparison_gives_no_slowdown_from_a_partial_run(tmp_path):
    result = interrupt(tmp_path, "compare", "--program", GUESTS / "misbehave", "--", "loop")
    assert result["designs"][0]["run"]["ending"]["reason"] == "interrupted"
    assert not any("slowdown" in design for design in result["designs"][1:])


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("record", [b"LD 0\n", b"0 4096\n"], ids=["request", "instruction"])
def test_a_trace_from_an_idle_pipe_gives_the_records_so_far(tmp_path, record, timing):
    result = interrupt(tmp_path, "run", "--trace=-", f"--set=timing={timing}", typed=3 * record)
    assert result["ending"]["reason"] == "interrupted"
    assert (result["instructions"] or result["requests"]["reads"]) == 3


def test_a_program_that_waits_for_input_is_interrupted(tmp_path):
    result = interrupt(tmp_path, "run", "--program", GUESTS / "stdio-sort")
    assert result["ending"]["reason"] == "interrupted"


@pytest.mark.parametrize("trace", ["-", "fifo"])
def test_a_comparison_that_waits_for_its_trace_ends_with_no_result(tmp_path, trace):
    os.mkfifo(tmp_path / "fifo")
    assert interrupt(tmp_path, "compare", f"--trace={trace}", typed=b"LD 0\n") is None
