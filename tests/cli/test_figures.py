"""The figures of a run against hand arithmetic and against each other."""

import csv
import json
import re

import pytest
from conftest import SCHEMES, TIMINGS, figures
from pytest import approx  # noqa: PT013

PARTS = ["queue_ns", "data_ns", "metadata_ns", "cipher_ns"]
BUSY = {"traffic__requests": 3000, "protection__minor_bits": 3, "engine__max_requests": 16}


def leaves(value, path=""):
    """Each number of a result by its path, with the entries of a list added up."""
    if isinstance(value, dict):
        return [leaf for key in value for leaf in leaves(value[key], f"{path}.{key}".lstrip("."))]
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item, path)]
    return [(path, value)] if type(value) in (int, float) else []


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_accounts_balance(memgrove, scheme, timing):
    run = memgrove("run", "--traffic", "mix", protection__scheme=scheme, timing=timing, **BUSY)
    requests, memory, traffic = (run.result[key] for key in ("requests", "memory", "traffic"))
    # The last request is a write.
    assert (requests["reads"], requests["writes"], requests["completed"]) == (2000, 1000, 3000)
    assert run.result["ending"]["reason"] == "finished"
    for latency in (requests["read_latency"], requests["write_latency"]):
        assert sum(latency[part] for part in PARTS) == approx(latency["mean_ns"])
        assert latency["median_ns"] <= latency["p99_ns"] <= latency["max_ns"]

    assert sum(kind["read_bytes"] for kind in traffic.values()) == 64 * memory["reads"]
    assert sum(kind["written_bytes"] for kind in traffic.values()) == 64 * memory["writes"]
    assert memory["data_bytes"] + memory["metadata_bytes"] == 64 * (
        memory["reads"] + memory["writes"]
    )
    assert memory["writes"] == sum(
        memory[key] for key in ("device_writes", "merged_writes", "queued_writes")
    )


@pytest.mark.parametrize("timing", TIMINGS)
def test_what_is_not_written_back_is_counted_as_remaining(memgrove, timing):
    stores = "".join(f" S {0x10000 + 64 * line:x},8\n" for line in range(100)).encode()
    small = {"l1d__size": "1KiB", "l2__size": "2KiB"}
    result = memgrove("run", "--trace", "-", stdin=stores, timing=timing, **small).result
    caches = result["caches"]
    assert caches["l1d"]["dirty_lines"] == 16
    assert 16 + caches["l2"]["dirty_lines"] + result["requests"]["writes"] == 100
    assert result["engine"]["dirty_entries"] > 0


@pytest.mark.parametrize("timing", TIMINGS)
def test_one_cold_read_across_three_clocks_matches_hand_arithmetic(memgrove, timing):
    run = memgrove(
        "run", "--trace", "-", stdin=b" L 0,8\n", timing=timing, cpu__clock="3GHz",
        engine__clock="1GHz", engine__metadata_cache=0, protection__depth=2,
    )  # fmt: skip
    # Data, tag and two nodes lie in one row. A cycle in the controller, an activate, then four
    # reads 6 cycles apart. The top node comes last; the leaf needs only the node before it.
    memory = (1 + 16 + 3 * 6 + 16 + 4) / 1.2
    assert run.result["memory"]["reads"] == 4
    latency = run.result["requests"]["mean_read_latency_ns"]
    assert latency == approx(max(memory + 16, memory - 6 / 1.2 + 18), abs=0.01)
    assert run.result["sim_time_ns"] == approx((2 + 12 + 1) / 3 + latency, abs=0.01)


def test_cipher_latency_slows_a_dependent_chain_in_full_and_independent_loads_less(memgrove):
    def slowdown_per_miss(workload):
        def run(clock):
            return memgrove(
                "run", "--workload", workload, "--", "--count", 4000, "--size", "1MiB",
                timing="at", memory__device="fixed", l1d__size="4KiB", l2__size="8KiB",
                engine__metadata_cache="1MiB", engine__clock="1GHz", engine__cache_latency=clock,
                engine__tag_cache_percent=0,
            ).result  # fmt: skip

        fast, slow = run(20), run(60)
        return (slow["sim_time_ns"] - fast["sim_time_ns"]) / fast["requests"]["reads"]

    assert slowdown_per_miss("pointer-chase") == approx(40, rel=0.05)
    assert 0 < slowdown_per_miss("random-update") < 20


@pytest.mark.parametrize("timing", TIMINGS)
def test_nothing_survives_the_warm_up(memgrove, timing):
    warmup = "".join(f"{'ST' if i % 2 else 'LD'} {i * 4160}\n" for i in range(500))
    trace = (warmup + f"LD {499 * 4160}\n").encode()
    settings = {"timing": timing, "protection__scheme": "crystalor", "protection__minor_bits": 1}
    result = memgrove("run", "--trace", "-", stdin=trace, run__warmup=500, **settings).result
    latency = result["requests"]["read_latency"]
    assert latency["max_ns"] == latency["median_ns"] == approx(result["sim_time_ns"])
    assert result["requests"]["write_latency"] is None
    # Writes that were still queued reach the device during the measured part.
    levels = {"dirty_entries", "count", "format", "queued_writes", "device_writes"}
    levels |= {"row_hits", "row_misses"} if result["memory"]["device_writes"] else set()
    for path, value in leaves(figures(result)):
        if not path.endswith("_ns") and path.split(".")[-1] not in levels:
            assert value <= (64 if path.endswith("_bytes") else 1), path

    assert (
        "run.warmup" in memgrove("run", "--trace", "-", stdin=trace, status=2, run__warmup=501).err
    )


def test_every_statistic_moves(memgrove):
    program = ["--workload", "random-update", "--", "--count", 3000, "--size", "1MiB"]
    small = {f"{cache}__{key}": value for cache in ("l1i", "l1d", "l2")
             for key, value in (("size", "1KiB"), ("prefetcher", "next-line"))}  # fmt: skip
    runs = [
        memgrove("run", *program, timing="at", **small),
        memgrove("run", "--traffic", "mix", protection__scheme="crystalor", **BUSY),
        memgrove("run", "--traffic", "mix", protection__scheme="meas-v2", timing="at", **BUSY),
        memgrove("run", "--traffic", "mix", protection__recovery="anubis", **BUSY),
    ]
    moved = {}
    for run in runs:
        for path, value in leaves(figures(run.result)):
            name = re.sub(r"^caches\.\w+", "caches", path)
            moved[name] = moved.get(name, False) or value != 0
    only_after_a_failure = {"exit_code", "integrity_failures", "traffic.shadow.read_bytes"}
    assert {name for name in moved if not moved[name]} == only_after_a_failure


def test_the_csv_and_the_timeline_hold_each_request(memgrove, tmp_path):
    outputs = ["--csv", "rows.csv", "--timeline", "timeline.json"]
    run = memgrove("run", "--traffic", "mix", *outputs, timing="at", run__warmup=300, **BUSY)
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert len(rows) == 2700
    for row in rows:
        assert sum(float(row[part]) for part in PARTS) == approx(float(row["latency_ns"]))
    reads = [float(row["latency_ns"]) for row in rows if row["command"] == "read"]
    assert sum(reads) / len(reads) == approx(run.result["requests"]["mean_read_latency_ns"])

    events = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    ends = {}
    requests = [event for event in events if event["name"] in ("read", "write")]
    assert len(requests) == 2700
    for event in requests:
        assert round(event["ts"] * 1000) >= ends.get(event["tid"], 0)
        ends[event["tid"]] = round((event["ts"] + event["dur"]) * 1000)


@pytest.mark.parametrize("timing", TIMINGS)
def test_early_release_is_faster_and_is_marked(memgrove, timing):
    lone = {"timing": timing, "traffic__outstanding": 1, "traffic__requests": 500}
    safe = memgrove("run", "--traffic", "random", memory__device="fixed", **lone)
    early = memgrove("run", "--traffic", "random", memory__device="fixed", **lone,
                     engine__release="early")  # fmt: skip
    assert early.result["sim_time_ns"] < safe.result["sim_time_ns"]
    assert early.result["unverified_data_released"]
    assert not safe.result["unverified_data_released"]
    assert "BEFORE it had verified" in early.err


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_lone_request_takes_the_same_time_in_both_styles(memgrove, scheme):
    for device in ("ddr4-2400", "ddr5-4800", "nvm", "fixed"):
        for request in (b"LD 0x12340\n", b"ST 0x12340\n"):
            lt, at = (
                memgrove("run", "--trace", "-", stdin=request, timing=timing,
                         memory__device=device, protection__scheme=scheme).result["sim_time_ns"]
                for timing in TIMINGS
            )  # fmt: skip
            # A tree's lines compete for banks, and only AT reorders them.
            exact = device == "fixed" or scheme == "none"
            assert lt == approx(at, rel=0 if exact else 0.1), (device, request)


@pytest.mark.parametrize("scheme", ["elm2", "crystalor", "meas-v2"])
def test_loose_timing_tracks_approximate_timing_for_a_core_that_blocks(memgrove, scheme):
    blocking = {"cpu__width": 1, "cpu__window": 1, "cpu__store_buffer": 0, "l2__size": "64KiB"}
    for workload in ("random-update", "red-black-tree"):
        lt, at = (
            memgrove("run", "--workload", workload, "--", "--count", 1500, timing=timing,
                     protection__scheme=scheme, **blocking).result["sim_time_ns"]
            for timing in TIMINGS
        )  # fmt: skip
        assert lt == approx(at, rel=0.1), workload


@pytest.mark.parametrize(
    ("pattern", "outstanding", "latency_ns", "gb_per_s"),
    [
        # The medians of DRAMsim3, Ramulator and DRAMSys, as docs/memory.md quotes them.
        ("random", 1, 44.7, 1.43),
        ("random", 32, 180, 11.3),
        ("stream", 1, 18.3, 3.51),
        ("stream", 32, 144, 14.2),
        ("mix", 32, 278, 11.0),
    ],
)
def test_unprotected_dram_agrees_with_other_simulators(
    memgrove, pattern, outstanding, latency_ns, gb_per_s
):
    result = memgrove(
        "run", "--traffic", pattern, timing="at", protection__scheme="none",
        protection__size="4GiB", traffic__outstanding=outstanding,
    ).result  # fmt: skip
    tolerance = 0.06 if pattern == "mix" else 0.03
    assert result["requests"]["mean_read_latency_ns"] == approx(latency_ns, rel=tolerance)
    assert result["memory"]["data_bytes"] / result["sim_time_ns"] == approx(gb_per_s, rel=tolerance)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_overlapping_reads_share_their_metadata(memgrove, scheme):
    lt, at = (
        memgrove("run", "--traffic", "stream", timing=timing, protection__scheme=scheme,
                 traffic__requests=3000).result["traffic"]
        for timing in TIMINGS
    )  # fmt: skip
    assert lt == at


def test_utilisation_counts_the_write_backs_after_the_last_answer(memgrove):
    slow = {"engine__clock": "1MHz", "engine__metadata_cache": 64, "engine__ae_units": 64}
    run = memgrove("run", "--traffic", "mix", traffic__requests=1, traffic__write_every=1,
                   engine__mac_units=1, **slow)  # fmt: skip
    units = run.result["engine"]["units"]["mac"]
    assert units["busy_ns"] > run.result["sim_time_ns"]
    assert 0.2 < units["utilisation"] <= 1


def test_overlapping_reads_share_a_large_leaf(memgrove):
    lt, at = (
        memgrove("run", "nvm-4tb", "--traffic", "stream", timing=timing, traffic__requests=2000)
        for timing in TIMINGS
    )
    assert lt.result["traffic"]["data"]["read_bytes"] == 2000 * 64
    assert lt.result["sim_time_ns"] == approx(at.result["sim_time_ns"], rel=0.1)


@pytest.mark.parametrize("counters", ["plain", "split", "vault", "morphable"])
def test_the_summary_has_the_overflows_of_counters_that_can_overflow(memgrove, counters):
    run = memgrove("run", "--traffic", "mix", traffic__requests=10, protection__counters=counters)
    assert ("overflows" in run.err) == (counters != "plain")
