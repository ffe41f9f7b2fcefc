"""What a report may conclude from a sweep, and what it may not."""

import shutil

import pytest
from sweeps import SHORT, call, repeat, rows, summary_of, sweep, value


def names(summary, indices):
    return [summary["designs"][index]["name"] for index in indices]


def unranked(summary):
    designs = [design for design in summary["designs"] if not design["baseline"]]
    return {design["name"]: design["unranked"] for design in designs if design["unranked"]}


def test_an_attack_missed_in_an_outage_rules_out_freshness(tmp_path):
    study = """
results = ["crash"]
[set]
crash = { trials = 1, attacks = 5, requests = 20 }
protection = { size = "1MiB", recovery = "scue" }
[sweep]
protection.leaf_check = ["use", "recovery"]
"""
    sweep(tmp_path, study)
    assert [row["undetected_in_outage"] for row in rows(tmp_path)] == ["5", "0"]
    summary = summary_of(tmp_path)
    assert names(summary, summary["meeting"]) == ["leaf_check recovery"]
    assert len(summary["featured"]) == 2


def test_a_missed_forgery_rules_out_integrity(tmp_path):
    study = """
results = ["attack"]
set = { attack.trials = 600, protection = { scheme = "ae", size = "1MiB" } }
sweep.protection.tag_bits = [8, 64]
"""
    sweep(tmp_path, study)
    summary = summary_of(tmp_path, "--require", "protection=integrity")
    assert names(summary, summary["meeting"]) == ["tag_bits 64"]


def test_leakage_counts_only_for_what_it_shows(tmp_path):
    study = """
results = ["leak"]
[set]
leak = { traces = 500, writes = 100, randomness = "zero" }
protection.depth = 1
[sweep]
design = [
  { name = "elm", engine.core = "round" },
  { name = "bad masks", engine.masking = "dom1", protection.scheme = "sit" },
]
"""
    sweep(tmp_path, study)
    elm, masked = rows(tmp_path)
    assert (elm["core_key_bytes_recovered"], elm["key_bytes_recovered"]) == ("0", "")
    assert masked["key_bytes_recovered"] == ""
    assert summary_of(tmp_path, "--require", "dpa_order=1")["meeting"] == []


def test_masking_its_sponge_does_not_raise_the_order_of_meas(tmp_path):
    sweep(tmp_path, 'set.protection.scheme = "meas-v2"\nsweep.engine.masking = ["dom3", "ti"]')
    assert [row["status"] for row in rows(tmp_path)] == ["ok", "skipped"]
    assert [design["dpa_order"] for design in summary_of(tmp_path)["designs"]] == [1]


def test_a_slower_machine_is_not_the_faster_design(tmp_path):
    axes = 'memory.read_latency = ["500ns", "50ns"]\ntraffic = "random"'
    sweep(tmp_path, f'{SHORT}memory.device = "fixed"\ntraffic.outstanding = 1\n[sweep]\n{axes}')
    summary = summary_of(tmp_path)
    fast, slow = (summary["designs"][index] for index in summary["meeting"])
    assert fast["name"].endswith(" 50ns")
    assert value(summary, fast, "slowdown") > value(summary, slow, "slowdown")


def test_a_design_with_a_run_missing_is_not_ranked(tmp_path):
    study = f'{SHORT}[sweep]\nprotection.scheme = ["sit", "elm2"]\ntraffic = ["mix", "random"]\n'
    sweep(tmp_path, study + '[[exclude]]\nprotection.scheme = "sit"\ntraffic = "mix"')
    assert unranked(summary_of(tmp_path)) == {"sit": "it has no run of mix, which others have"}
    sweep(tmp_path, study)
    for row in rows(tmp_path):
        if row["input"] == "mix":
            shutil.rmtree(tmp_path / "out/jobs" / row["job"])
    summary = summary_of(tmp_path)
    assert summary["meeting"] == []
    assert set(unranked(summary).values()) == {"a point has yet to run"}
    assert "no values" in sweep(tmp_path, study + "[[exclude]]\ntraffic = []", status=2)


def test_a_design_with_a_seed_missing_is_not_ranked(tmp_path):
    study = f'seeds = 2\n{SHORT}[sweep]\nprotection.scheme = ["sit", "elm2"]\ntraffic = "mix"\n'
    sweep(tmp_path, study + '[[exclude]]\nseed = 2\nprotection.scheme = "sit"')
    assert unranked(summary_of(tmp_path)) == {"sit": "it lacks seed 2, which others have"}
    sweep(tmp_path, study + "[[exclude]]\nseed = 2")
    assert [row["seed"] for row in rows(tmp_path)] == ["1", "1"]
    assert unranked(summary_of(tmp_path)) == {}


def test_a_limit_holds_for_the_worst_input(tmp_path):
    study = f"""{SHORT}protection.scheme = "crystalor"
[sweep]
traffic = [
  {{ name = "mix", label = "small", protection.size = "1MiB" }},
  {{ name = "mix", label = "large", protection.size = "64GiB" }},
]
"""
    sweep(tmp_path, study)
    summary = summary_of(tmp_path)
    longest = max(float(row["recovery_ms"]) for row in rows(tmp_path))
    assert value(summary, summary["designs"][0], "recovery_ms") == pytest.approx(longest)


def test_a_command_follows_an_input_that_has_moved(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/t.trace").write_text("LD 64\nST 4096\n")
    sweep(tmp_path, 'sweep.trace = ["a/t.trace"]')
    (tmp_path / "a").rename(tmp_path / "b")
    sweep(tmp_path, 'sweep.trace = ["b/t.trace"]')
    (row,) = rows(tmp_path)
    assert repeat(tmp_path, row["command"])["sim_time_ns"] == float(row["sim_time_ns"])


def test_no_output_replaces_a_file_of_the_sweep(tmp_path):
    study = f'{SHORT}[sweep]\nprotection.scheme = ["none", "sit"]\ntraffic = "mix"\n'
    study += 'engine.metadata_cache = ["32KiB", "128KiB"]'
    (tmp_path / "out").mkdir()
    sweep(tmp_path, study, "--json", "out/plan.json", "--set", "run.warmup=20")
    for own in ("sweep.json", "results.csv"):
        assert "belongs" in call(tmp_path, "report", "out", "--json", f"out/{own}", status=2)
    summary = summary_of(tmp_path)
    assert "run.warmup=20" in summary["study"]
    (cache,) = summary["sensitivity"]
    assert all(series["own"] in cache["labels"] for series in cache["series"])


def test_a_limit_on_storage_may_have_decimals(tmp_path):
    # A tag of 8 bytes for each 64.
    sweep(tmp_path, 'require.storage = 12.5\nset.protection.scheme = "ae"')
    summary = summary_of(tmp_path)
    assert (summary["require"]["storage"], summary["meeting"]) == ("12.5", [0])
    assert summary_of(tmp_path, "--require=storage=12.499")["meeting"] == []
    too_fine = "--require=storage=1.0000001"
    assert "six decimals" in call(tmp_path, "report", "out", too_fine, status=2)
