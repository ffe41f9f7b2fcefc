"""Masked cores in the platform, and what they cost."""

import json
from pathlib import Path

import pytest
from conftest import figures

VECTORS = Path(__file__).parents[1] / "crypto/data/modes.jsonl"
PROGRAM = ["run", "--workload", "hash-table", "--", "--count", 10]
DOM = ["dom1", "dom2", "dom3"]


@pytest.mark.parametrize(
    ("scheme", "maskings"), [("sit", [*DOM, "ti"]), ("elm2", [*DOM, "ti"]), ("meas-v2", DOM)]
)
def test_masking_changes_a_programs_time_but_not_its_output(memgrove, scheme, maskings):
    small = {"protection__scheme": scheme, "protection__size": "16MiB"}
    plain = memgrove(*PROGRAM, **small)
    assert plain.out
    for masking in maskings:
        masked = memgrove(*PROGRAM, **small, engine__masking=masking, engine__rtl="cores")
        assert masked.out == plain.out
        assert masked.result["sim_time_ns"] > plain.result["sim_time_ns"]
        assert masked.result["hardware"]["random_bits_per_cycle"] > 0


@pytest.mark.parametrize(
    ("scheme", "masking", "core"),
    [
        ("sit", "dom1", "round"),
        ("sit-incremental", "ti", "serial"),
        ("elm1", "dom1", "serial"),
        ("crystalor", "dom2", "round"),
        ("meas-v1", "dom1", "round"),
        ("meas-v2", "dom3", "serial"),
    ],
)
def test_under_load_masked_rtl_keeps_its_twins_time(memgrove, scheme, masking, core):
    settings = {"protection__scheme": scheme, "engine__masking": masking, "engine__core": core}
    load = {"timing": "at", "traffic__requests": 60, "traffic__outstanding": 16}
    twin, *swapped = (
        figures(memgrove("run", "--traffic", "mix", **settings, **load, engine__rtl=what).result)
        for what in ("none", "cores", "units")
    )
    assert swapped == [twin, twin]


@pytest.mark.parametrize("core", ["round", "serial"])
def test_masked_cores_give_the_independent_vectors(memgrove, core):
    expected = [json.loads(line) for line in VECTORS.read_text().splitlines()]
    blank = "\n".join(json.dumps(line | {"output": "", "tag": ""}) for line in expected)
    masked = {"engine__rtl": "cores", "engine__core": core, "engine__masking": "dom2"}
    found = memgrove("vectors", "-", stdin=blank.encode(), **masked)
    assert [json.loads(line) for line in found.out.splitlines()] == expected


def test_cost_counts_the_generators_and_their_bits(memgrove):
    cost = memgrove("cost", protection__scheme="sit", protection__depth=3, engine__masking="dom2")
    hardware = cost.result["hardware"]
    area = 0
    for units in hardware["units"]:
        blocks = {block["name"]: block for block in units["blocks"]}
        core = blocks["aes-encrypt-round-dom2"]
        # 20 S-boxes, 3 pairs of shares and 8 bits, from generators of 64.
        assert (core["shares"], core["latency"], core["random_bits_per_cycle"]) == (3, 80, 480)
        assert blocks["trivium"]["instances"] == 8
        area += units["count"] * sum(
            b["instances"] * b["gate_equivalents"] for b in blocks.values()
        )
    assert hardware["gate_equivalents"] == area
    # One unit for leaves, and one for each level.
    assert hardware["random_bits_per_cycle"] == 4 * 480
    assert "8 x trivium" in cost.out + cost.err
    assert memgrove("cost").result["hardware"]["random_bits_per_cycle"] == 0


def test_a_masked_unit_runs_at_the_pace_of_its_longest_path(memgrove):
    plain = memgrove("cost", protection__scheme="sit").result["hardware"]["units"][0]
    masked = memgrove("cost", protection__scheme="sit", engine__masking="ti").result["hardware"]
    aes_round = plain["blocks"][1]["critical_path_ps"]
    longest = max(block["critical_path_ps"] for block in masked["units"][0]["blocks"])
    assert masked["units"][0]["clock_hz"] == 2_000_000_000 * aes_round // longest


@pytest.mark.parametrize(
    ("scheme", "masking", "core", "reason"),
    [
        ("sit", "dom1", "pipelined", "engine.core: there is no pipelined core"),
        ("elm2", "ti", "round", "engine.core: there is no round core"),
        ("meas-v1", "ti", "auto", "engine.masking: the design needs ascon"),
    ],
)
def test_a_combination_that_does_not_exist_is_refused(memgrove, scheme, masking, core, reason):
    settings = {"protection__scheme": scheme, "engine__masking": masking, "engine__core": core}
    for command in (["cost"], PROGRAM):
        assert reason in memgrove(*command, status=2, **settings).err


def test_masking_meas_changes_only_its_sponge(memgrove):
    def blocks(masking):
        cost = memgrove("cost", protection__scheme="meas-v2", engine__masking=masking).result
        return {each["name"] for unit in cost["hardware"]["units"] for each in unit["blocks"]}

    assert blocks("none") - blocks("dom1") == {"ascon-3"}
