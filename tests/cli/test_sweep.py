import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import MEMGROVE, TIMINGS, WORKLOADS
from sweeps import AWKWARD, SHORT, call, repeat, rows, sweep

SMALL = SHORT + '[sweep]\nprotection.scheme = ["sit", "meas-v2"]\ntraffic = ["mix", "stream"]\n'
ENDLESS = 'traffic = [{ name = "mix", traffic.requests = 1e10 }]'


def results(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("out/jobs/*/result.json")}


def test_slowdowns_are_those_of_compare(tmp_path, memgrove):
    settings = {"engine.clock": "300MHz", "engine.max_requests": 4, "protection.leaf": "128B"}
    settings |= {"timing": "at", "traffic.requests": 500}
    compared = memgrove("compare", "--traffic", "mix", **settings).result["designs"]
    sweep(tmp_path, SMALL, *(f"--set={key}={value}" for key, value in settings.items()))
    ours = [float(row["slowdown"]) for row in rows(tmp_path) if row["input"] == "mix"]
    theirs = [design["slowdown"] for design in compared if design["name"] in ("SIT", "MEAS-v2")]
    assert ours == pytest.approx(theirs, rel=1e-12)


def test_a_dry_run_counts_and_writes_nothing(tmp_path):
    study = """seeds = 2
        [sweep]
        protection.scheme = ["sit", "crystalor", "meas-v2"]
        protection.counters = ["auto", "plain"]
        protection.leaf = [64, "128 B"]
        traffic = "mix"
        [[exclude]]
        protection.counters = "split"
        protection.leaf = "128B"
    """
    said = sweep(tmp_path, study, "--dry-run")
    assert "22 points (4 skipped, 0 invalid), 2 baselines, 2 excluded" in said
    assert "meas-v2 has no counters" in said
    # SIT's two kinds of counters are one design, and seeds share a cost: 7 x 3, and 3 of baselines.
    assert "24 jobs, 24 to do" in said
    assert not (tmp_path / "out").exists()


def test_cores_and_shards_change_nothing(tmp_path):
    sweep(tmp_path, SMALL, "-j1", output="one")
    sweep(tmp_path, SMALL, "-j3", output="three")
    for shard in ("2/3", "1/3", "3/3"):
        assert not (tmp_path / "out/results.csv").exists()
        sweep(tmp_path, SMALL, "--shard", shard)
    assert rows(tmp_path, "one") == rows(tmp_path, "three") == rows(tmp_path)
    assert [row["status"] for row in rows(tmp_path)] == ["ok"] * 4


def start(folder, study):
    """Returns the sweep, and its child once that runs the study's one long job."""
    (folder / "study.toml").write_text(study)
    line = [MEMGROVE, "sweep", "study.toml", "-o", "out", "-j1"]
    parent = subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL)
    while parent.poll() is None:
        try:
            for child in Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split():
                words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
                if words[1:2] == ["run"]:
                    config = json.loads(Path(words[2]).read_text())["config"]
                    if config["protection"]["scheme"] == "meas-v1":
                        return parent, int(child)
        except OSError:
            pass
        time.sleep(0.002)
    pytest.fail("the long job never ran")


TEN = ",".join(f'{{ engine.metadata_cache = "{size}KiB" }}' for size in range(10, 20))
TWELVE = """[set]
    traffic = "mix"
    "traffic.requests" = 500
    [sweep]
    design = [
      TEN,
      { name = "invalid", protection.arity = 3 },
      { name = "long", protection.scheme = "meas-v1", traffic.requests = 100000 },
    ]
""".replace("TEN", TEN)


def test_twelve_points_with_one_invalid_and_one_killed(tmp_path):
    parent, child = start(tmp_path, TWELVE)
    os.kill(child, signal.SIGKILL)
    assert parent.wait() == 1
    *good, invalid, killed = rows(tmp_path)
    assert [row["status"] for row in good] == ["ok"] * 10
    assert (invalid["status"], killed["status"]) == ("failed", "failed")
    assert "study.toml:7: protection.arity" in invalid["reason"]
    assert killed["reason"] == "its process died: Killed"
    for size, row in enumerate(good, 10):
        job = tmp_path / "out/jobs" / row["job"]
        config = json.loads((job / "config.json").read_text())["config"]
        assert config["engine"]["metadata_cache"] == size * 1024
        assert "Simulated" in (job / "log.txt").read_text()

    call(tmp_path, "report", "out")
    page = (tmp_path / "out/report.html").read_text()
    assert "2 points" in page
    assert f"<td>{killed['reason']}</td>" in page

    before = results(tmp_path)
    assert ", 1 to do" in sweep(tmp_path, TWELVE, status=1)
    assert before.items() < results(tmp_path).items()
    assert [row["status"] for row in rows(tmp_path)[-2:]] == ["failed", "ok"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_sweep_that_is_stopped_carries_on(tmp_path, ending):
    study = TWELVE.replace("arity = 3", "arity = 4")
    parent, _ = start(tmp_path, study)
    parent.send_signal(ending)
    assert parent.wait() != 0
    before = results(tmp_path)
    assert ", 2 to do" in sweep(tmp_path, study)
    assert before.items() < results(tmp_path).items()


def test_a_full_disk_leaves_no_part_of_a_result(tmp_path):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "cannot write" in sweep(tmp_path, SMALL, status=1, preexec_fn=no_room)
    assert list((tmp_path / "out").iterdir()) == []
    sweep(tmp_path, SMALL)
    whole = rows(tmp_path)
    cut = next(iter(results(tmp_path)))
    cut.write_text(cut.read_text()[:1000])
    assert "cannot write" in sweep(tmp_path, SMALL, status=1, preexec_fn=no_room)
    assert ", 1 to do" in sweep(tmp_path, SMALL)
    assert rows(tmp_path) == whole


def test_the_time_limit_ends_a_job(tmp_path):
    sweep(tmp_path, f'time_limit = "300ms"\n[set]\n{ENDLESS}', status=1)
    assert rows(tmp_path)[0]["reason"] == "it passed the time limit of 300ms"


def test_results_are_keyed_by_content_and_build(tmp_path):
    trace = tmp_path / "t.stl"
    trace.write_text("0: read 0x0\n")
    study = '[set]\ntrace = "t.stl"\n'
    assert "4 jobs, 4 to do" in sweep(tmp_path, study)
    os.utime(trace, (1, 1))
    assert ", 0 to do" in sweep(tmp_path, study + "protection.arity = 8")
    trace.write_text("0: read 0x8\n")
    os.utime(trace, (1, 1))
    assert ", 2 to do" in sweep(tmp_path, study)

    other = tmp_path / "bin/memgrove"
    other.parent.mkdir()
    (tmp_path / "share").symlink_to(WORKLOADS.parents[1])
    shutil.copy(MEMGROVE, other)
    assert ", 0 to do" in sweep(tmp_path, study, "--dry-run", executable=other)
    other.write_bytes(other.read_bytes() + b"\0")
    assert ", 4 to do" in sweep(tmp_path, study, "--dry-run", executable=other)
    words = ["sweep", "out/sweep.json", "-o", "out"]
    assert "another build" in call(tmp_path, *words, status=2, executable=other)


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("results.csv", "sweep.json"):
        (tmp_path / "out" / name).write_text("{}")
        sweep(tmp_path, SMALL, status=2)
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["{}", "{}"]
    sweep(tmp_path, "format = 1", output="mine")
    shutil.copy(tmp_path / "study.toml", tmp_path / "other.toml")
    assert 'the study "study"' in call(tmp_path, "sweep", "other.toml", "-o", "mine", status=2)
    manifest = tmp_path / "mine/sweep.json"
    manifest.write_text(manifest.read_text().replace('"format":1', '"format":2'))
    assert "reads format 1, not 2" in sweep(tmp_path, "format = 1", output="mine", status=2)


def test_names_stay_text_and_the_command_repeats_the_point(tmp_path):
    names = AWKWARD[:3]
    for name in names:
        shutil.copy(WORKLOADS / "queue", tmp_path / name)
    programs = [f'{{ name = "{n}", label = "{n}", arguments = ["--count", 20] }}' for n in names]
    sweep(tmp_path, f'platform = "zedboard"\n[sweep]\nprogram = [{",".join(programs)}]')
    assert [row["input"] for row in rows(tmp_path)] == ["<script>", "'=1+1", "a'; b_&%"]
    for row in rows(tmp_path):
        again = repeat(tmp_path, row["command"])
        kept = json.loads((tmp_path / "out/jobs" / row["job"] / "result.json").read_text())
        assert again | {"host_seconds": 0} == kept | {"host_seconds": 0}


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("[sweep]\nprotection.arty = [2]", "study.toml:2: unknown key"),
        ("[swep]", "the nearest is sweep"),
        ("[set]\nprotection.arity = 3", "study.toml:2: protection.arity"),
        ("[sweep]\nseed = []", "has no values"),
        ("[sweep]\nseed = [1, 1]", "twice"),
        ("seeds = 2\n[sweep]\nseed = [1]", "also set"),
        ("seeds = 2\n[set]\nseed = 7", "study.toml:3: seed is also set by seeds"),
        ("seeds = 2\n[[part]]\nname = 'a'\nset.seed = 7", "also set by seeds"),
        ("seeds = 2\nset.seed = 7\n[[part]]\nname = 'a'", "also set by seeds"),
        ("results = ['atack']", "the nearest is attack"),
        ("results = ['run']", "goes with a workload"),
        ("[sweep]\ntraffic = 'mix'\n[[exclude]]\ntraffic = 'mux'", 'no "mux"'),
        ("[set]\nprogram = 'absent'", "no point that can run"),
        ("[set]\ntrace = '/dev/null'", "regular file"),
        ("[require]\narea = 'big'", "study.toml:2: area"),
        ("[[quoted]]\nmeasure = 'depth'\nvalues = [1, 2]", "2 values for 1 points"),
        (f"seeds = 10000\n[sweep]\nl2.latency = {list(range(11))}", "at most 100000"),
        ("", "is empty"),
        ("format = 2", "reads format 1"),
    ],
)
def test_bad_studies_are_refused(tmp_path, study, message):
    assert message in sweep(tmp_path, study, status=2)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_fixed_latency_is_the_cost_of_a_path_and_moves_no_metadata(memgrove, timing):
    settings = {"engine__method": "fixed-latency", "memory__device": "fixed", "timing": timing}
    settings |= {"traffic__outstanding": 1, "traffic__requests": 300, "traffic__request_size": 128}
    run = memgrove("run", "nvm-4tb", "--traffic", "mix", **settings)
    assert "NOTHING was protected" in run.err
    assert run.result["memory"]["metadata_bytes"] == 0
    assert run.result["memory"]["data_bytes"] == 300 * 128
    # The Crystalor paper's Table 2: 28 and 30 cycles of 2.4 GHz, and one more for overflows.
    for kind, cycles in (("read", 28), ("write", 31)):
        latency = run.result["requests"][f"{kind}_latency"]
        assert latency["cipher_ns"] == pytest.approx(cycles / 2.4, abs=0.01)
        assert latency["mean_ns"] == pytest.approx(50 + cycles / 2.4, abs=0.01)
    memgrove("run", "nvm-4tb", "--workload", "queue", "--", "--count", "50", **settings)
    memgrove("attack", status=2, engine__method="fixed-latency")
