"""The speed of the core, beside qemu."""

from statistics import geometric_mean

from measuring.bench import BUILD, TIMINGS, Bench, print_table

# Counts for about 600 million instructions each.
COMPUTE_BOUND = {"compute": 40_000_000, "sort": 1800, "n-body": 14_000, "large-code": 8_000_000}


def programs(bench: Bench) -> None:
    def mips(name: str, timing: str, *arguments: object) -> tuple[float, int]:
        run = bench.memgrove("run", {"timing": timing}, "--workload", name, "--", *arguments)
        instructions = run.result["total_instructions"]
        return run.millions_a_second(instructions), instructions

    def beside_qemu(name: str, count: int) -> list[float]:
        loose, instructions = mips(name, "lt", "--count", count)
        approximate, _ = mips(name, "at", "--count", count)
        qemu = bench.time(
            "qemu-riscv64", BUILD / "share/memgrove/workloads" / name, "--count", count
        )
        return [qemu.millions_a_second(instructions), loose, approximate]

    speeds = {name: beside_qemu(name, bench.scaled(n)) for name, n in COMPUTE_BOUND.items()}
    speeds["Geometric mean"] = list(map(geometric_mean, zip(*speeds.values(), strict=True)))
    print_table(
        ["MIPS, caches and ELM2 on", "qemu, untimed", "LT", "AT", "qemu / LT", "qemu / AT"],
        (
            [name, *(f"{speed:,.0f}" for speed in row), *(f"{row[0] / s:.1f}" for s in row[1:])]
            for name, row in speeds.items()
        ),
    )
    print_table(
        ["Workload under ELM2, MIPS", "LT", "AT"],
        (
            [name, *(f"{mips(name, timing)[0]:.0f}" for timing in TIMINGS)]
            for name in bench.names("workloads")
            if name not in COMPUTE_BOUND
        ),
    )
