"""Each interface at a small size, its usual one, and ten times that."""

from collections.abc import Callable
from functools import partial

from measuring.bench import MEMGROVE, TIMINGS, Bench, Measured, Settings, print_table
from measuring.commands import write_study

type Job = Callable[[int], Measured]


def scaling(bench: Bench) -> None:
    def program(name: str, settings: Settings, count: int) -> Measured:
        return bench.memgrove("run", settings, "--workload", name, "--", "--count", count)

    def counted(command: str, key: str, settings: Settings, *words: str) -> Job:
        return lambda count: bench.memgrove(command, settings | {key: count}, *words)

    def trace(count: int) -> Measured:
        path = bench.scratch / "long.stl"
        with path.open("w") as lines:
            lines.writelines(f"{i}: read {i * 4160 % 2**24:#x}\n" for i in range(count))
        return bench.memgrove("run", {}, "--trace", path)

    def sweep(points: int) -> Measured:
        write_study(bench.scratch / "study.toml", points)
        folder = bench.scratch / f"points-{points}"
        return bench.time(MEMGROVE, "sweep", bench.scratch / "study.toml", "-o", folder)

    def report(points: int) -> Measured:
        return bench.time(MEMGROVE, "report", bench.scratch / f"points-{points}")

    elm: Settings = {"protection.scheme": "elm2"}
    jobs: list[tuple[str, int, Job]] = []
    for timing in TIMINGS:
        style: Settings = {"timing": timing}
        mix = counted("run", "traffic.requests", style, "--traffic", "mix")
        jobs += [
            (f"`sort`, {timing.upper()}: sorts", 600, partial(program, "sort", style)),
            (
                f"`hash-table`, {timing.upper()}: items",
                20_000,
                partial(program, "hash-table", style),
            ),
            (f"`mix`, {timing.upper()}: requests", 100_000, mix),
        ]
    jobs += [
        ("Trace: records", 500_000, trace),
        ("RTL units: items", 5000, partial(program, "hash-table", {"engine.rtl": "units"})),
        ("`attack`: trials of a kind", 1000, counted("attack", "attack.trials", elm)),
        (
            "`crash`: cuts",
            500,
            counted("crash", "crash.trials", {"protection.scheme": "crystalor"}),
        ),
        (
            "`leak`: traces",
            10_000,
            counted("leak", "leak.traces", {}, "--core", "aes-encrypt-serial"),
        ),
        ("`sweep`: points", 400, sweep),
        ("`report`: points", 400, report),
    ]

    def row(name: str, usual: int, job: Job) -> list[str]:
        runs = map(job, (bench.scaled(usual * tenths // 10) for tenths in (1, 10, 100)))
        return [name, f"{usual:,}", *(f"{run.seconds:.2f} / {run.peak_mb:.0f}" for run in runs)]

    bench.repeats = 1
    header = ["CPU seconds / peak MB", "Usual size", "A tenth", "Usual", "Ten times"]
    print_table(header, (row(*job) for job in jobs))
