"""Programs, end to end, with qemu as the oracle."""

import json
import re
import signal
import subprocess
import time

import pytest
from conftest import GUESTS, MEMGROVE, SCHEMES, TIMINGS, WORKLOADS

PERSISTENT = ["--count", "300", "--item", "128"]
PROGRAMS = {
    "hash-table": PERSISTENT,
    "binary-tree": PERSISTENT,
    "red-black-tree": [*PERSISTENT, "--initial", "100"],
    "queue": ["--count", "30", "--item", "4096"],
    "stream": ["--size", "32KiB"],
    "pointer-chase": ["--count", "2000", "--size", "64KiB"],
    "random-update": ["--count", "2000", "--size", "128KiB"],
    "compute": ["--count", "5000"],
    "sort": ["--count", "1"],
    "n-body": ["--count", "2"],
    "large-code": ["--count", "100"],
    "floating-point": [],
    "stdio-sort": ["one", "two words"],
}
# Small enough that lines and nodes are evicted all the time.
SMALL = {
    "l1d__size": "4KiB",
    "l2__size": "32KiB",
    "engine__metadata_cache": "2KiB",
    "protection__minor_bits": 4,
    "os__page_placement": "random",
}


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_qemu_prints_under_every_scheme(memgrove, name, timing):
    path = WORKLOADS / name if (WORKLOADS / name).exists() else GUESTS / name
    arguments = PROGRAMS[name]
    # qemu 7.2 has no cbo.clean.
    plain = ["--no-persist"] if "--item" in arguments else []
    typed = b"pear\napple\nfig\n"
    qemu = subprocess.run(
        ["qemu-riscv64", path, *arguments, *plain], input=typed, capture_output=True, check=True
    )
    assert qemu.stdout
    for scheme in SCHEMES:
        run = memgrove(
            "run", "--program", path, "--", *arguments,
            stdin=typed, protection__scheme=scheme, timing=timing, **SMALL,
        )  # fmt: skip
        assert run.out == qemu.stdout.decode(), scheme
        assert run.result["integrity_failures"] == 0


def test_every_workload_is_tried(memgrove):
    assert {item["name"] for item in memgrove("list").result["workloads"]} < set(PROGRAMS)


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("illegal-instruction", "illegal instruction.* at pc 0x"),
        ("wild-read", "read.* at pc 0x"),
        ("wild-write", "write.* at pc 0x"),
        ("abort", "ABRT|abort"),
        ("exhaust-memory", "16MiB|16777216"),
        ("exhaust-mappings", "more than 65530 separate mappings"),
    ],
)
def test_a_fault_is_reported(memgrove, fault, message, timing):
    run = memgrove(
        "run", "--program", GUESTS / "misbehave", "--", fault,
        status=1, timing=timing, protection__size="16MiB",
    )  # fmt: skip
    assert run.result["ending"]["reason"] == "fault"
    assert run.result["exit_code"] is None
    assert re.search(message, run.err)


def test_a_large_protected_size_does_not_give_a_program_the_hosts_memory(memgrove):
    run = memgrove("run", "nvm-4tb", "--program", GUESTS / "misbehave", "--", "exhaust-memory",
                   status=1, os__memory="4MiB")  # fmt: skip
    assert "os.memory" in run.result["ending"]["message"]
    assert run.result["touched_bytes"] == 4 * 2**20


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_program_cannot_overflow_simulated_time(memgrove, timing):
    run = memgrove("run", "--program", GUESTS / "misbehave", "--", "exhaust-time",
                   status=2, timing=timing, cpu__clock="1MHz")  # fmt: skip
    assert "beyond the 100 days" in run.err


def test_the_exit_code_is_recorded(memgrove):
    run = memgrove("run", "--program", GUESTS / "misbehave", "--", "exit", 7, status=1)
    assert run.result["exit_code"] == 7


def test_an_unknown_system_call_is_named_once(memgrove):
    run = memgrove("run", "--program", GUESTS / "misbehave", "--", "unknown-call")
    assert run.err.count("ENOSYS") == 1


def test_a_program_one_byte_too_large_is_refused_with_both_sizes(memgrove):
    def run(size, status):
        return memgrove("run", "--workload", "compute", status=status, protection__size=size)

    needed = max(map(int, re.findall(r"\d{5,}", run("64KiB", 2).err)))
    assert needed > 65536
    short = (needed - 1) // 4096 * 4096
    message = run(short, 2).err
    assert str(needed) in message
    assert str(short) in message


def test_an_exhausted_counter_stops_the_run(memgrove):
    run = memgrove("run", "--workload", "queue", status=1, protection__counter_bits=4,
                   protection__update="eager")  # fmt: skip
    assert run.result["ending"]["reason"] == "counter_exhausted"
    assert run.out == ""


def test_an_endless_program_can_be_limited(memgrove):
    run = memgrove("run", "--program", GUESTS / "misbehave", "--", "loop", run__limit=50000)
    assert run.result["ending"]["reason"] == "limit"
    assert run.result["instructions"] == 50000


def test_an_interrupt_keeps_the_results_so_far(tmp_path):
    saved, rows = tmp_path / "result.json", tmp_path / "rows.csv"
    line = [MEMGROVE, "run", "--json", saved, "--csv", rows, "--program", GUESTS / "misbehave"]
    with subprocess.Popen([*line, "--", "loop"], stderr=subprocess.DEVNULL) as process:
        while not rows.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 1
    assert json.loads(saved.read_text())["ending"]["reason"] == "interrupted"


def test_files_are_seen_only_where_granted(memgrove, tmp_path):
    (tmp_path / "data").mkdir()
    refused = memgrove("run", "--program", GUESTS / "files", "--", "data", status=1)
    assert "--dir" in refused.err
    assert not list((tmp_path / "data").iterdir())
    memgrove("run", "--dir", "data", "--program", GUESTS / "files", "--", "data")
    assert (tmp_path / "data/log.txt").exists()
