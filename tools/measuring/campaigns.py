"""Long runs that measure the models, and not the host: the error of loose timing, and leakage."""

from typing import Any

from measuring.bench import TIMINGS, Bench, Settings, print_table

BLOCKING_CORE = {"cpu.width": 1, "cpu.window": 1, "cpu.store_buffer": 0}


def accuracy(bench: Bench) -> None:
    def slowdowns(timing: str, *words: str) -> dict[str, float]:
        settings: Settings = {"timing": timing, "traffic.requests": 20_000, **BLOCKING_CORE}
        designs = bench.memgrove("compare", settings, *words).result["designs"]
        return {design["name"]: design["slowdown"] for design in designs[1:]}

    bench.repeats = 1
    sources = {name: ["--workload", name] for name in bench.names("workloads")}
    sources |= {f"`--traffic {name}`": ["--traffic", name] for name in bench.names("traffic")}
    sources["Sequential writes"] = ["--traffic", "stream", "--set", "traffic.write_every=1"]
    for platform in ("default", "nvm-4tb"):
        rows = []
        for name, source in sources.items():
            loose, approximate = (slowdowns(timing, platform, *source) for timing in TIMINGS)
            errors = [round(100 * (loose[design] / approximate[design] - 1)) for design in loose]
            rows.append([name, *(f"{error:+}" if error else "0" for error in errors)])
        print_table([f"`{platform}`, %", *loose], rows)


def leakage(bench: Bench) -> None:
    def key(campaign: Any) -> str:
        whole = [
            point["key_traces"]
            for point in campaign["history"]
            if point["key_bytes_recovered"] == campaign["key_bytes"]
        ]
        found = f"{campaign['key_bytes_recovered']} of {campaign['key_bytes']}"
        return (
            "" if campaign["key_bytes"] is None else found + (f" at {whole[0]:,}" if whole else "")
        )

    def alone(core: str, traces: int, randomness: str = "fresh") -> list[str]:
        settings: Settings = {"leak.traces": bench.scaled(traces), "leak.randomness": randomness}
        found = bench.memgrove("leak", settings, "--core", core).result["core"]
        largest = [f"**{t:.1f}**" if t > found["threshold"] else f"{t:.1f}" for t in found["max_t"]]
        name = f"`{core}`" + (f", {randomness} masks" if randomness != "fresh" else "")
        return [name, f"{found['traces']:,}", *largest[:3], key(found)]

    def inside(scheme: str, core: str, masking: str, writes: int) -> list[str]:
        settings: Settings = {"protection.scheme": scheme, "leak.writes": bench.scaled(writes)}
        settings |= {"engine.core": core, "engine.masking": masking}
        found = bench.memgrove("leak", settings).result["platform"]
        modelled = str(found["key_bytes_modelled"])
        return [f"`{scheme}`, `{core}`, `{masking}`", f"{found['traces']:,}", modelled, key(found)]

    bench.repeats = 1
    cores = [("aes-encrypt-serial", 1000), ("aes-encrypt-serial", 10_000)]
    cores += [(f"aes-encrypt-serial-{masking}", 10**6) for masking in ("dom1", "ti", "dom2")]
    cores += [("aes-sbox-dom2", 10**6), ("qarma-round", 10_000), ("prince-round", 10_000)]
    rows = [alone(*campaign) for campaign in cores]
    rows += [alone("aes-encrypt-serial-dom1", 10_000, bad) for bad in ("zero", "repeated")]
    print_table(["Core alone", "Traces", "Order 1", "Order 2", "Order 3", "Key bytes"], rows)
    designs = [("sit", core, "none", 10_000) for core in ("pipelined", "round", "serial")]
    designs += [("elm2", "round", "none", 10_000), ("meas-v2", "round", "none", 100_000)]
    designs += [("sit", "serial", "dom1", 30_000)]
    print_table(
        ["In the platform", "Writes", "Bytes modelled", "Key bytes"],
        (inside(*design) for design in designs),
    )
