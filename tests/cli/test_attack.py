"""What each scheme detects, and what it does next."""

import math

import pytest
from conftest import SCHEMES, TIMINGS, TREES, figures

REPLAYS = ["replay-tag", "replay", "replay-path", "replay-image"]


def by_kind(result):
    return {attack["kind"]: attack for attack in result["attacks"]}


@pytest.mark.parametrize(
    ("timing", "rtl", "trials"), [("lt", "none", 200), ("at", "none", 100), ("at", "units", 4)]
)
def test_trees_catch_everything_and_the_baselines_do_not(memgrove, timing, rtl, trials):
    run = memgrove("attack", timing=timing, engine__rtl=rtl, attack__trials=trials)
    designs = {design["name"]: by_kind(design) for design in run.result["designs"]}
    assert list(designs) == SCHEMES
    assert by_kind(run.result) == designs["elm2"]
    for name, attacks in designs.items():
        assert {"spoof", "splice", *REPLAYS} < set(attacks)
        assert name in run.out
        for kind, attack in attacks.items():
            misses = name in ("none", "xts") or (name == "ae" and kind in REPLAYS)
            assert attack["undetected" if misses else "detected"] == trials, (name, kind)
            assert attack["unreported_lines"] == 0
    assert all({"flip-counter", "flip-key", "flip-hash"} & set(designs[name]) for name in TREES)


@pytest.mark.parametrize("scheme", ["sit", "elm2", "meas-v2"])
def test_one_spoof_in_256_passes_a_tag_of_8_bits(memgrove, scheme):
    trials = 5000
    result = memgrove("attack", protection__scheme=scheme, protection__tag_bits=8,
                      protection__depth=1, attack__trials=trials).result  # fmt: skip
    attacks = by_kind(result)
    assert abs(attacks["spoof"]["undetected"] - trials / 256) < 3 * math.sqrt(trials / 256)
    assert attacks["flip-tag"]["detected"] == trials


@pytest.mark.parametrize("timing", TIMINGS)
def test_crystalor_carries_on_if_leaves_and_their_counters_are_intact(memgrove, timing):
    common = {"timing": timing, "protection__depth": 3, "attack__trials": 60}
    result = memgrove("attack", protection__scheme="crystalor", **common).result
    assert result["config"]["protection"]["initial"] == "fresh"
    attacks = by_kind(result)
    resumed = {
        kind: [(row["level"], row["resumed"] / row["trials"]) for row in attacks[kind]["levels"]]
        for kind in ("flip-tag", "flip-counter")
    }
    assert resumed["flip-tag"] == [(0, 1), (1, 1), (2, 1), (3, 0)]
    assert resumed["flip-counter"] == [(0, 1), (1, 1), (2, 0)]
    assert all(attacks[kind]["locked"] == 60 for kind in ("spoof", *REPLAYS))

    elm = memgrove("attack", protection__scheme="elm2", **common).result
    assert all(attack["locked"] == 60 for attack in elm["attacks"])


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("scheme", ["meas-v1", "meas-v2"])
def test_meas_locates_the_damaged_subtree(memgrove, scheme, timing):
    result = memgrove("attack", protection__scheme=scheme, protection__depth=4, timing=timing,
                      protection__order=2, traffic__outstanding=1,
                      attack__trials=60).result  # fmt: skip
    attacks = by_kind(result)
    assert all(attack["resumed"] == 60 for attack in attacks.values())
    assert all(attack["unreported_lines"] == 0 for attack in attacks.values())
    # A wrong key spoils its child's subtree, and a wrong mask its whole node's.
    for kind, top in (("flip-key", 3), ("flip-mask", 4)):
        assert len(attacks[kind]["levels"]) == top + 1
        for row in attacks[kind]["levels"]:
            height = top - row["level"]
            assert row["located_leaves"] == row["trials"] * 4**height
            assert row["destroyed_leaves"] == row["trials"] * (1 + height)


@pytest.mark.parametrize("timing", TIMINGS)
def test_early_release_lets_forged_data_out_before_the_alarm(memgrove, timing):
    result = memgrove("attack", protection__scheme="elm2", engine__release="early", timing=timing,
                      attack__trials=20).result  # fmt: skip
    attacks = by_kind(result)
    assert attacks["spoof"]["undetected"] == attacks["spoof"]["locked"] == 20
    assert attacks["flip-tag"]["detected"] == 20


def test_a_campaign_takes_any_source_and_repeats(memgrove, tmp_path):
    source = ["--workload", "queue", "--", "--count", 50]
    first = memgrove("attack", "nvm-4tb", *source, attack__trials=20).result
    assert [design["name"] for design in first["designs"]] == ["crystalor"]
    assert all(attack["detected"] == 20 for attack in first["attacks"])
    (tmp_path / "result.json").rename(tmp_path / "first.json")
    again = memgrove("attack", "first.json", *source).result
    assert figures(again["designs"][0]) == figures(first["designs"][0])

    reads = memgrove("attack", "sgx", "--trace", "-", stdin=b"LD 0x40\n", attack__trials=5).result
    assert by_kind(reads)["replay"]["detected"] == 5
    assert "protection.size" in memgrove("attack", "--trace", "-", stdin=b"LD 0xffffffffff\n",
                                         status=2).err  # fmt: skip


SCRIPT = """
[traffic]
footprint = "4KiB"
requests = 3000

[tamper]
kind = "replay"
address = 0x240
since = "1us"
at = "8us"
"""


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_platform_can_script_one_attack(memgrove, tmp_path, timing):
    (tmp_path / "script.toml").write_text(SCRIPT)
    words = ["script.toml", "--traffic", "mix"]
    common = {"timing": timing, "engine__metadata_cache": 0}
    for scheme, outcome in (("elm2", "detected"), ("ae", "undetected")):
        (attack,) = memgrove("attack", *words, protection__scheme=scheme, **common).result[
            "attacks"
        ]
        assert (attack["kind"], attack["trials"], attack[outcome]) == ("replay", 1, 1)
    unwritten = memgrove("attack", *words, tamper__address="0x2000", **common).result
    assert unwritten["attacks"][0]["harmless"] == 1

    run = memgrove("run", *words, tamper__kind="spoof", status=1, **common).result
    assert (run["ending"]["reason"], run["ending"]["address"]) == ("integrity_failure", 0x240)
    assert 8000 <= run["tamper"]["struck_ns"] < run["ending"]["time_ns"]
    assert run["tamper"]["altered_bytes"] > 55


@pytest.mark.parametrize("command", ["run", "attack"])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tamper__kind": "flip-key"}, "nothing for flip-key"),
        ({"tamper__kind": "flip-counter", "tamper__level": 8}, "at level 8"),
        ({"tamper__kind": "spoof", "tamper__address": "256MiB"}, "outside"),
        ({"tamper__kind": "replay", "tamper__since": "1s"}, "tamper.since"),
    ],
)
def test_a_script_without_a_target_is_refused(memgrove, command, settings, message):
    refused = memgrove(command, "--traffic", "mix", traffic__requests=10, status=2, **settings)
    assert message in refused.err
