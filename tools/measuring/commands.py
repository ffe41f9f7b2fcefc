"""The speed of co-simulation, and of each command but `run`."""

import os
from pathlib import Path

from measuring.bench import BUILD, TIMINGS, Bench, Settings, print_table, wall_seconds


def commands(bench: Bench) -> None:
    one: Settings = {"traffic.requests": 1}
    runs = {
        "`run nvm-4tb`, one request": bench.memgrove("run", one, "nvm-4tb", "--traffic", "random"),
        "`cost nvm-4tb`": bench.memgrove("cost", {}, "nvm-4tb"),
        "`compare`": bench.memgrove("compare", {}),
        "`compare`, AT": bench.memgrove("compare", {"timing": "at"}),
    }
    print_table(
        ["Command", "CPU seconds", "Peak MB"],
        ([name, f"{run.seconds:.2f}", f"{run.peak_mb:.0f}"] for name, run in runs.items()),
    )


def rtl(bench: Bench) -> None:
    def row(scheme: str) -> list[str]:
        runs = [
            bench.memgrove(
                "run",
                {"protection.scheme": scheme, "timing": timing, "engine.rtl": what},
                *("--workload", "hash-table"),
            )
            for timing in TIMINGS
            for what in ("none", "cores", "units")
        ]
        result = runs[-1].result
        blocks = [
            block["name"]
            for units in result["hardware"]["units"]
            for block in units["blocks"] * units["count"]
        ]
        clock = min(units["clock_hz"] for units in result["hardware"]["units"])
        # Idle cycles all cost the same, so a tenth of them is timed.
        tenth = round(100 * result["sim_time_ns"])
        free = 10 * bench.time(BUILD / "tools/baseline/free_running", tenth, clock, *blocks).seconds
        seconds = [f"{run.seconds:.2f}" for run in runs]
        return [scheme, *seconds, f"{free:.0f}", f"{free / runs[-1].seconds:.1f}"]

    header = ["LT", "`cores`", "`units`", "AT", "`cores`", "`units`", "`sc_clock`", "Ratio"]
    print_table(
        ["hash-table, CPU seconds", *header], map(row, ("sit", "elm2", "crystalor", "meas-v2"))
    )


def trials(bench: Bench) -> None:
    def thousands_a_second(command: str, settings: Settings) -> str:
        counts = {f"{command}.trials": bench.scaled(1000), "crash.attacks": 0}
        run = bench.memgrove(command, settings | counts)
        done = sum(kind["trials"] for kind in run.result["attacks"] or [run.result])
        return f"{1000 * run.millions_a_second(done):.1f}"

    def row(key: str, name: str) -> list[str]:
        design: Settings = {f"protection.{key}": name}
        attacks = [thousands_a_second("attack", design | {"timing": timing}) for timing in TIMINGS]
        return [name, *attacks, thousands_a_second("crash", design)]

    rows = [row("scheme", name) for name in ("elm2", "crystalor", "meas-v2")]
    rows += [row("recovery", name) for name in ("scue", "anubis")]
    print_table(["Thousand trials a second", "`attack`, LT", "`attack`, AT", "`crash`"], rows)


def leak(bench: Bench) -> None:
    def row(core: str) -> list[str]:
        few, many = bench.scaled(10_000), bench.scaled(1_000_000)
        small, large = (
            bench.memgrove("leak", {"leak.traces": max(count, 100)}, "--core", core)
            for count in (few, many)
        )
        bare = 10 * few / bench.time(BUILD / "tools/baseline/bare_core", core, 10 * few).seconds
        speeds = (bare, many / large.seconds, many / large.result["host_seconds"])
        return [
            core,
            *(f"{speed / 1000:,.0f}" for speed in speeds),
            *(f"{run.peak_mb:.0f}" for run in (small, large)),
        ]

    bench.repeats = 1
    header = ["Bare core", "`leak`, each CPU", "All CPUs", "MB at 10^4", "MB at 10^6"]
    cores = ("aes-encrypt-serial", "aes-encrypt-serial-dom1", "aes-encrypt-round")
    print_table(["Thousand traces a second", *header], map(row, cores))


def sweep(bench: Bench) -> None:
    load = os.getloadavg()[0]
    folders = {jobs: bench.scratch / f"families-{jobs}" for jobs in (1, 2)}
    one, two = (wall_seconds("sweep", "families", "-o", o, "-j", j) for j, o in folders.items())
    again = wall_seconds("sweep", "families", "-o", folders[2])
    same = len({(folder / "results.csv").read_text() for folder in folders.values()}) == 1
    times = [f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}", f"{again:.1f} s"]
    header = ["Sweep", "1 core", "2 cores", "Speed-up", "Nothing missing", "Same results", "Load"]
    print_table(header, [["`families`", *times, "yes" if same else "NO", f"{load:.1f}"]])


def write_study(path: Path, points: int) -> None:
    """Every point is a design of its own, which is the most work for a report."""
    sizes = [1024 * (4 + size) for size in range(max(1, points // 40))]
    path.write_text(
        'set = { traffic = "mix", "traffic.requests" = 100, protection.initial = "fresh" }\n'
        'sweep.protection.scheme = ["sit", "elm1", "elm2", "meas-v1", "meas-v2"]\n'
        "sweep.protection.arity = [4, 8, 16, 32]\n"
        "sweep.protection.leaf = [64, 128]\n"
        f"sweep.engine.metadata_cache = {sizes}\n"
    )


def report(bench: Bench) -> None:
    study, folder = bench.scratch / "large.toml", bench.scratch / "large"
    points = 40 * bench.scaled(250)
    write_study(study, points)
    times = [wall_seconds("sweep", study, "-o", folder), wall_seconds("report", folder)]
    size = f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB"
    row = [f"{points:,}", *(f"{seconds:.1f} s" for seconds in times), size]
    print_table(["Points", "Sweep", "Report", "Page"], [row])
