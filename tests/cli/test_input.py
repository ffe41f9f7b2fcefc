"""Platform files, parameters, traces and the small commands."""

import gzip
import json
import lzma
import re
import subprocess
from pathlib import Path

import pytest
from conftest import MEMGROVE, ROOT, TIMINGS, changes, figures

PLATFORM = """# Mine
[protection]
scheme = "sit"
size = "1GiB"
arity = 16

[engine]
clock = "1GHz"
"""


def test_a_misspelt_key_stops_the_run_and_suggests_the_nearest(memgrove, tmp_path):
    typed = memgrove("run", "--traffic", "random", status=2, protection__airty=4)
    assert "the nearest is protection.arity" in typed.err
    (tmp_path / "mine.toml").write_text("seed = 2\n[engine]\nmetadata_cash = 0\n")
    filed = memgrove("cost", "mine.toml", status=2)
    assert re.search(r"mine.toml:3: .*nearest is engine.metadata_cache", filed.err)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLATFORM,
        PLATFORM.replace("\n", "\r\n"),
        PLATFORM.upper().rstrip(),
        PLATFORM.replace(" = ", "\t=\t").replace("1GiB", "1024 MiB").replace("16", "16.0"),
    ],
)
def test_a_platform_file_may_be_saved_in_other_ways(memgrove, tmp_path, text):
    (tmp_path / "clean.toml").write_text(PLATFORM)
    (tmp_path / "other.toml").write_bytes(text.encode())
    clean = memgrove("cost", "clean.toml").result
    assert (clean["depth"], clean["covered_bytes"]) == (6, 2**30)
    assert memgrove("cost", "other.toml").result == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[protection]\nsize = 4TiB\n", "mine.toml:2: not TOML"),
        (b'[protection]\nsize = "4TB"\n', "write TiB"),
        (b"[memory]\nread_latency = 50\n", "such as 50ns"),
        (b"seed = 1\nSeed = 2\n", "also set"),
        (b"format = 2\n", "reads format 1"),
        (PLATFORM.encode("utf-16"), "UTF-16"),
        (b"a" + b".a" * 100_000 + b" = 1\n", "dots"),
        (b"#" * 2**21, "at most 1MiB"),
    ],
    ids=range(8),
)
def test_a_bad_platform_file_is_refused_with_the_cause(memgrove, tmp_path, content, message):
    (tmp_path / "mine.toml").write_bytes(content)
    assert message in memgrove("cost", "mine.toml", status=2).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "needs --workload"),
        (["run", "--workload", "hash"], "hash-table"),
        (["run", "--traffic", "random", "--workload", "queue"], "only one"),
        (["run", "--traffic", "random", "--set", "traffic.footprint=1GiB"], "256MiB"),
        (["run", "--traffic", "random", "--csv", "no/such/folder.csv"], "cannot write"),
        (["run", "--trace", "t.stl", "--csv", "t.stl"], "already reads"),
        (["cost", "sgxx"], "zedboard"),
        (["cost", "--set", "seed"], "KEY=VALUE"),
        (["cost", "--colour"], "--colour"),
        (["vectors"], "usage"),
    ],
)
def test_a_bad_command_line_is_refused(memgrove, tmp_path, words, message):
    (tmp_path / "t.stl").write_text("0: read 0x0\n")
    assert message in memgrove(*words, status=2).err


def test_later_settings_replace_what_they_contradict(memgrove):
    assert memgrove("cost", "nvm-4tb", protection__depth=2).result["covered_bytes"] == 128**3
    memory = memgrove("cost", "zedboard", memory__cl=7, memory__device="nvm").result["config"]
    assert (memory["memory"]["cl"], memory["memory"]["clock"]) == (7, "1.2GHz")


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_result_is_enough_to_repeat_its_run(memgrove, tmp_path, timing):
    settings = {"seed": 9, "traffic__requests": 500, "protection__order": "2,1,1,1,1,1,3"}
    first = memgrove("run", "zedboard", "--traffic", "mix", timing=timing, **settings).result
    (tmp_path / "first.json").write_text(json.dumps(first, indent=2))
    again = memgrove("run", "first.json", "--traffic", "mix").result
    assert (again["config"], figures(again)) == (first["config"], figures(first))
    other = memgrove("run", "first.json", "--traffic", "mix", seed=10).result
    assert other["sim_time_ns"] != first["sim_time_ns"]


def test_a_result_of_format_1_opens(memgrove):
    stored = Path(__file__).with_name("format-1.json")
    config = json.loads(stored.read_text())["config"]
    opened = memgrove("run", stored, "--traffic", "mix").result["config"]
    for section, values in config.items():
        if isinstance(values, dict):
            assert opened[section] | values == opened[section]
        else:
            assert opened[section] == values


def test_the_presets_have_their_papers_geometry(memgrove):
    nvm = memgrove("cost", "nvm-4tb").result
    assert (nvm["depth"], nvm["update_cycles"], nvm["verify_cycles"]) == (5, 30, 28)
    sgx = memgrove("cost", "sgx").result
    assert [level["nodes"] * 64 // 1024 for level in sgx["levels"]] == [24, 192, 1536, 12288]
    zedboard = memgrove("cost", "zedboard").result
    assert (zedboard["depth"], zedboard["root_bits"]) == (6, 1024 * 128)


def test_vectors_are_recomputed(memgrove, tmp_path):
    known = (ROOT / "tests/crypto/data/modes.jsonl").read_text().splitlines()
    vectors = [json.loads(line) for line in known]
    blank = "\n".join(json.dumps(vector | {"output": "", "tag": ""}) for vector in vectors)
    (tmp_path / "inputs.jsonl").write_text(blank)
    run = memgrove("vectors", "inputs.jsonl")
    assert [json.loads(line) for line in run.out.splitlines()] == vectors == run.result["vectors"]


def test_the_documented_parameters_exist(memgrove):
    keys = {parameter["key"] for parameter in memgrove("list").result["parameters"]}
    sections = "protection|engine|memory|cpu|l1i|l1d|l2|os|run|traffic|trace"
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        if page.name != "results.md":
            named = re.findall(rf"(?:`|--set )((?:{sections})\.[a-z_]+)\b(?!\.)", page.read_text())
            assert {key for key in named if not key.endswith(("json", "stl"))} <= keys, page.name


def test_a_trace_gives_the_same_result_however_it_arrives(memgrove, tmp_path):
    trace = "".join(f"{'ST' if i % 3 else 'LD'} {i * 7919 % 4096 * 64}\n" for i in range(999))
    (tmp_path / "plain").write_text(trace)
    (tmp_path / "packed.xz").write_bytes(lzma.compress(trace.lower().encode()))
    clean = memgrove("run", "--trace", "plain", timing="at")
    assert clean.result["requests"]["completed"] == 999
    assert "entered at the engine" in clean.err
    assert "made up" in clean.result["trace"]["data"]
    packed = memgrove("run", "--trace", "packed.xz", timing="at")
    piped = memgrove("run", "--trace", "-", stdin=gzip.compress(trace.encode()), timing="at")
    assert figures(packed.result) == figures(piped.result) == figures(clean.result)

    (tmp_path / "cut.gz").write_bytes(gzip.compress(trace.encode())[:-20])
    assert memgrove("run", "--trace", "cut.gz", status=2).result is None


@pytest.mark.parametrize("timing", TIMINGS)
def test_wide_addresses_are_mapped_or_refused(memgrove, timing):
    def run(trace, status, size="1GiB"):
        return memgrove("run", "--trace", "-", stdin=trace.encode(), status=status, timing=timing,
                        protection__size=size)  # fmt: skip

    addresses = [2**47 - 64 - page * 2**30 for page in range(40)]
    virtual = "".join(f"3 {address}\n" for address in addresses)
    mapped = run(virtual, 0).result
    assert (mapped["touched_bytes"], mapped["requests"]["reads"]) == (40 * 4096, 40)
    assert mapped["trace"]["entered_at"] == "caches"
    assert "protection.size" in run(virtual, 2, "64KiB").err
    assert "protection.size" in run(f"LD 0\nLD {2**30}\n", 2).err


def test_a_long_pipe_over_a_fixed_working_set_needs_no_more_memory():
    def peak_kib(blocks):
        line = [MEMGROVE, "run", "--trace", "-", *changes({"timing": "at"})]
        process = subprocess.Popen(line, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        block = "".join(f"{'ST' if i % 3 else 'LD'} {i * 64}\n" for i in range(10_000)).encode()
        for _ in range(blocks):
            process.stdin.write(block)
        process.stdin.flush()
        # The pipe holds less than a block, so nearly all has been simulated by now.
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdin.close()
        assert process.wait() == 0
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    assert peak_kib(100) < peak_kib(30) + 2048
