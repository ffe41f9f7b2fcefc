"""The side-by-side comparison."""

import json
import subprocess

import pytest
from conftest import GUESTS, figures

TRAFFIC = ["--traffic", "mix", "--set", "traffic.requests=1500"]


@pytest.mark.parametrize("preset", ["default", "sgx", "nvm-4tb", "zedboard"])
def test_designs_differ_only_in_what_is_printed(memgrove, preset):
    run = memgrove("compare", preset, *TRAFFIC)
    designs = run.result["designs"]
    assert len(designs) == 10
    assert designs[0]["slowdown"] == 1
    assert all(design["slowdown"] > 1 and design["traffic_ratio"] > 1 for design in designs[1:])

    printed = run.err.split("every setting that differs:\n")[1].splitlines()[0].split()
    configs = [design["run"]["config"] for design in designs[1:]]
    differing = {
        key
        for section, values in configs[0].items()
        if isinstance(values, dict)
        for key in values
        if any(config[section][key] != values[key] for config in configs)
    }
    assert differing == set(printed)
    assert not differing & {"size", "leaf", "device", "metadata_cache"}


def rounded(result):
    # A row has been through Boost's JSON parser, which may miss a double's last bit.
    return json.loads(json.dumps(result), parse_float=lambda text: f"{float(text):.13g}")


def test_a_row_is_the_same_as_a_run_of_its_design(memgrove):
    for jobs in (1, 3):
        row = memgrove("compare", "--jobs", jobs, *TRAFFIC).result["designs"][4]
        alone = memgrove("run", *TRAFFIC, protection__counters="split").result
        assert rounded(figures(row["run"])) == rounded(figures(alone))


def test_a_depth_sets_one_size_for_all(memgrove):
    designs = memgrove("compare", *TRAFFIC, protection__depth=4).result["designs"]
    assert {design["cost"]["covered_bytes"] for design in designs} == {64 * 8**4}


def test_a_design_that_cannot_be_built_is_listed_with_the_reason(memgrove):
    designs = memgrove("compare", *TRAFFIC, protection__tag_bits=128).result["designs"]
    assert [design["name"] for design in designs if "error" in design] == ["SIT", "SIT split"]


def test_files_and_streams_are_touched_once(memgrove, tmp_path):
    (tmp_path / "data").mkdir()
    memgrove("compare", "--dir", "data", "--program", GUESTS / "files", "--", "data")
    assert len((tmp_path / "data/log.txt").read_text().splitlines()) == 1

    source = ["--program", GUESTS / "stdio-sort"]
    compared = memgrove("compare", *source, stdin=b"b\na\n")
    assert compared.out == memgrove("run", *source, stdin=b"b\na\n").out
    assert all(design["same_output"] for design in compared.result["designs"])


def test_a_program_may_print_the_time(memgrove):
    run = memgrove("compare", "--program", GUESTS / "misbehave", "--", "clock")
    assert "The output differed" in run.err


def test_a_piped_trace_reaches_every_design_and_fixed_timestamps_give_no_slowdown(memgrove):
    trace = "".join(f"0x{line * 4096:x} READ {line * 500}\n" for line in range(100)).encode()
    paced = memgrove("compare", "--trace", "-", stdin=trace)
    assert {design["run"]["requests"]["reads"] for design in paced.result["designs"]} == {100}
    assert {design["slowdown"] for design in paced.result["designs"]} == {None}
    assert "no measure of a program's slowdown" in paced.err

    free = memgrove("compare", "--trace", "-", stdin=trace, trace__timestamps="ignore")
    assert free.result["designs"][1]["slowdown"] > 1


def test_bad_input_and_a_failing_program_end_the_comparison(memgrove):
    assert "missing" in memgrove("compare", "--program", "missing", status=2).err
    assert "protection.scheme" in memgrove("compare", status=2, protection__scheme="sit").err
    crashed = memgrove("compare", "--program", GUESTS / "misbehave", "--", "wild-read", status=1)
    assert "without protection" in crashed.err


@pytest.mark.parametrize("scheme", ["none", "elm2", "meas-v2"])
def test_a_result_as_the_platform_leaves_automatic_settings_open(memgrove, tmp_path, scheme):
    saved = memgrove("run", *TRAFFIC, protection__scheme=scheme).result
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    again = memgrove("compare", "saved.json", "--traffic", "mix").result["designs"]
    usual = memgrove("compare", *TRAFFIC).result["designs"]
    assert [design["slowdown"] for design in again] == [design["slowdown"] for design in usual]

    saved["config"]["protection"]["arity"] = 16
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    edited = memgrove("cost", "saved.json", protection__scheme="crystalor").result["config"]
    assert (edited["protection"]["arity"], edited["protection"]["counters"]) == (16, "split")


def test_a_program_that_works_to_the_clock_gets_no_slowdown(memgrove, tmp_path):
    source = "#include <time.h>\nvolatile char a[1 << 24];\n"
    source += "int main(void) { for (long i = 0; clock() < 300; i += 4160) a[i % sizeof a]++; }\n"
    build = ["riscv64-linux-gnu-gcc", "-static", "-O2", "-xc", "-", "-o", tmp_path / "timed"]
    subprocess.run(build, input=source.encode(), check=True)
    slowest = memgrove("compare", "--program", "timed", status=1).result["designs"][-1]
    assert "depends on the time" in slowest["error"]
    assert "slowdown" not in slowest


def test_a_run_that_measures_something_else_says_so(memgrove):
    assert "its set-up" in memgrove("run", "--workload", "stream", run__limit=20000).err
    small = memgrove("run", "--workload", "stream", "--", "--size", "128KiB")
    assert "stayed dirty" in small.err
    assert (
        "not both" in memgrove("compare", status=2, protection__depth=9, protection__size=4096).err
    )


def test_the_heading_says_how_the_counters_started(memgrove):
    assert "and aged counters" in memgrove("compare", *TRAFFIC).err
