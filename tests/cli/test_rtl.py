"""Swapping blocks for RTL, and their area and clocks."""

import json
import re
from pathlib import Path

import pytest
from conftest import TIMINGS, figures

VECTORS = Path(__file__).parents[1] / "crypto/data/modes.jsonl"
FAMILIES = ["sit", "elm2", "crystalor", "meas-v2"]
TRAFFIC = ["--traffic", "mix", "--set", "traffic.requests=300"]


def in_rtl(result):
    units = result["hardware"]["units"]
    return {each["name"] for unit in units for each in unit["blocks"] if each["runs_as"] == "rtl"}


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("scheme", FAMILIES)
def test_a_program_cannot_tell_rtl_from_its_twin(memgrove, scheme, timing):
    twin, *swapped = (
        memgrove(
            *("run", "--workload", "hash-table", "--", "--count", 300),
            protection__scheme=scheme,
            timing=timing,
            engine__rtl=what,
        )
        for what in ("none", "cores", "units")
    )
    assert twin.out
    assert not in_rtl(twin.result)
    for run in swapped:
        assert in_rtl(run.result)
        assert run.out == twin.out
        assert figures(run.result) == figures(twin.result)


@pytest.mark.parametrize("core", ["pipelined", "round", "serial"])
@pytest.mark.parametrize("what", ["cores", "units"])
def test_rtl_gives_the_independent_vectors(memgrove, tmp_path, what, core):
    expected = [json.loads(line) for line in VECTORS.read_text().splitlines()]
    blank = "\n".join(json.dumps(line | {"output": "", "tag": ""}) for line in expected)
    found = memgrove("vectors", "-", stdin=blank.encode(), engine__rtl=what, engine__core=core)
    assert [json.loads(line) for line in found.out.splitlines()] == expected


def test_a_list_mixes_units_and_cores(memgrove, tmp_path):
    (tmp_path / "mixed.toml").write_text('[engine]\nrtl = ["PXOR-MAC", "multiplier"]\n')
    mixed = memgrove("run", "mixed.toml", *TRAFFIC, engine__lockstep="on").result
    assert in_rtl(mixed) == {"pxor-mac", "multiplier"}
    assert figures(mixed) == figures(memgrove("run", *TRAFFIC).result)
    assert "flat-ocb-m" in memgrove("cost", engine__rtl="aes,ocb", status=2).err


def test_timing_follows_the_cores(memgrove):
    def verify(core):
        return memgrove("cost", engine__core=core, protection__arity=2).result["verify_cycles"]

    # Four products, four blocks through the inverse core, and the tag's register.
    assert verify("pipelined") == 4 + (10 + 3) + 1
    assert verify("round") == 4 + 4 * 10 + 1
    serial = memgrove("conform", "aes-decrypt-serial").result["kinds"][0]["latency"]
    assert verify("serial") == 4 + 4 * serial + 1


def test_a_core_of_ones_own_is_measured_and_used(memgrove):
    report = memgrove("conform", "example-multiplier").result
    assert report["passed"]
    latency = report["kinds"][0]["latency"]
    assert latency > 1
    for what in ("none", "units"):
        cost = memgrove("cost", engine__core="example-multiplier", engine__rtl=what).result
        assert cost["verify_cycles"] == 4 * latency + (10 + 3) + 1
    assert "no-such" in memgrove("conform", "no-such", status=2).err


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_waveform_changes_nothing_and_keeps_to_its_window(memgrove, tmp_path, timing):
    settings = {"timing": timing, "engine__rtl": "units", "engine__mac_units": 1}
    plain = memgrove("run", *TRAFFIC, **settings).result
    for name in ("run.vcd", "run.fst"):
        words = ("--waveform", name, "--from", "1us", "--to", "2us")
        assert figures(memgrove("run", *TRAFFIC, *words, **settings).result) == figures(plain)
    assert (tmp_path / "run.mac0.fst").stat().st_size > 10_000
    dump = (tmp_path / "run.ae0.vcd").read_text()
    times = [int(time) for time in re.findall(r"^#(\d+)", dump, re.MULTILINE)]
    assert len(times) > 100
    assert 1_000_000 <= min(times) < max(times) <= 2_001_000
    for scope in ("flat_ocb_unit", "aes_pipelined", "multiplier"):
        assert f"$scope module {scope}" in dump


def test_a_bad_waveform_is_refused(memgrove, tmp_path):
    def refusal(*words, **settings):
        return memgrove("run", *TRAFFIC, *words, status=2, **settings).err

    assert "engine.rtl" in refusal("--waveform", "run.fst")
    assert ".fst or .vcd" in refusal("--waveform", "run.txt", engine__rtl="cores")
    assert "cannot write" in refusal("--waveform", "absent/run.fst", engine__rtl="cores")
    (tmp_path / "full.ae0.vcd").symlink_to("/dev/full")
    assert "cannot write" in refusal("--waveform", "full.vcd", engine__rtl="cores")
    assert "engine.rtl" in refusal(engine__lockstep="on")
    assert "--waveform" in refusal("--from", "1us")
    assert "before it starts" in refusal("--waveform", "run.fst", "--from", "2us", "--to", "1us")


def test_area_is_the_sum_of_the_recorded_blocks(memgrove):
    root = Path(__file__).parents[2] / "rtl"
    recorded = {}
    for folder in ("cores", "units"):
        recorded |= json.loads((root / folder / "synthesis.json").read_text())
    gates = {name: block["gate_equivalents"] for name, block in recorded.items()}
    mac = gates["pxor-mac"] + gates["aes-encrypt-pipelined"]
    ae = sum(
        gates[name]
        for name in ("flat-ocb-m", "aes-encrypt-pipelined", "aes-decrypt-pipelined", "multiplier")
    )
    cost = memgrove("cost", protection__depth=3, engine__ae_units=2)
    assert cost.result["hardware"]["gate_equivalents"] == 3 * mac + 2 * ae
    assert f"{3 * mac + 2 * ae:,}" in cost.out


def test_a_clock_scales_with_the_longest_path_of_its_unit(memgrove):
    def cost(**settings):
        return memgrove(
            "cost", protection__scheme="meas-v2", protection__depth=2, **settings
        ).result

    elm = memgrove("cost").result["hardware"]["units"]
    assert {unit["clock_hz"] for unit in elm} == {2_000_000_000}
    aes_round = elm[1]["blocks"][1]["critical_path_ps"]
    scaled = cost(engine__ascon_rounds=8)
    periods = []
    for unit in scaled["hardware"]["units"]:
        longest = max(block["critical_path_ps"] for block in unit["blocks"])
        assert unit["clock_hz"] == 2_000_000_000 * aes_round // longest
        periods.append(1e9 / unit["clock_hz"])
    # Two keys of 3 cycles each, and a leaf of ten permutations.
    assert scaled["verify_ns"] == pytest.approx(2 * 3 * periods[1] + 10 * periods[0], abs=0.01)
    assert cost(engine__ascon_rounds=8, engine__clocks="one")["verify_ns"] == (2 * 3 + 10) / 2
