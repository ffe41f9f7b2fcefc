"""The speed and the host memory of the engine and the controller, under traffic and traces."""

import json
import math
import random
import struct
from collections.abc import Callable
from compression import gzip, lzma, zstd

from measuring.bench import TIMINGS, Bench, Measured, Settings, print_table

WRITES: Settings = {"traffic.write_every": 1}


def play(bench: Bench, pattern: str, requests: int, settings: Settings) -> Measured:
    return bench.memgrove("run", settings | {"traffic.requests": requests}, "--traffic", pattern)


def dram(bench: Bench) -> None:
    requests = bench.scaled(2_000_000)

    def row(pattern: str, outstanding: int) -> list[str]:
        settings: Settings = {"protection.scheme": "none", "protection.size": "4GiB"}
        settings |= {"timing": "at", "traffic.outstanding": outstanding}
        run = play(bench, pattern, requests, settings | {"traffic.footprint": "4GiB"})
        return [f"`{pattern}`, {outstanding}", f"{run.millions_a_second(requests):.2f}"]

    rows = [row(pattern, width) for pattern in ("random", "stream") for width in (1, 32)]
    rows.append(row("mix", 32))
    if bench.dramsim3:
        # Its own random stream writes one time in three, as `mix` does.
        run = bench.time(*bench.dramsim3, "-s", "random", "-c", 2 * requests, "-o", bench.scratch)
        channels = json.loads((bench.scratch / "dramsim3.json").read_text()).values()
        done = sum(channel["num_reads_done"] + channel["num_writes_done"] for channel in channels)
        rows.append(["DRAMsim3, `mix`", f"{run.millions_a_second(done):.2f}"])
    print_table(["Unprotected AT: pattern, outstanding", "Million requests a second"], rows)


def traffic(bench: Bench) -> None:
    def row(scheme: str) -> list[str]:
        cells = [scheme]
        for timing, count in (("lt", 1_000_000), ("at", 200_000)):
            design: Settings = {"protection.scheme": scheme, "timing": timing}
            for pattern, requests, more in (
                ("random", bench.scaled(count), {}),
                ("mix", bench.scaled(count), {}),
                ("stream", bench.scaled(count // 5), WRITES),
            ):
                run = play(bench, pattern, requests, design | more)
                cells.append(f"{run.millions_a_second(requests):.2f}")
                if timing == "at" and not more:
                    lines = run.result["memory"]["reads"] + run.result["memory"]["writes"]
                    cells[-1] += f" ({run.millions_a_second(lines):.2f})"
        return cells

    kinds = ("`random`", "`mix`", "writes")
    header = [f"{timing.upper()} {kind}" for timing in TIMINGS for kind in kinds]
    print_table(
        ["Million requests (transactions) a second", *header], map(row, bench.names("schemes"))
    )


def memory(bench: Bench) -> None:
    def touched_mb(scheme: str, pattern: str, leaves: int, requests: int) -> float:
        """Expected. Under elm2, eight tags share a line, and so does each node's eight children."""
        sharing = [1] + ([8] + [8**height for height in range(1, 13)] if scheme == "elm2" else [])
        lines = (
            requests / each
            if pattern == "stream"
            else leaves / each * -math.expm1(-requests * each / leaves)
            for each in sharing
        )
        return 64 * sum(lines) / 1e6

    def row(scheme: str, pattern: str, size: int, requests: int) -> list[str]:
        settings: Settings = {"protection.scheme": scheme, "protection.size": size}
        run = play(bench, pattern, requests, settings | WRITES | {"traffic.footprint": size})
        touched = touched_mb(scheme, pattern, size // 64, requests)
        name = f"{scheme}, {requests:,} `{pattern}` over {size // 2**20:,} MiB"
        return [name, *(f"{mb:.0f}" for mb in (touched, 100 + 2 * touched, run.peak_mb))]

    bench.repeats = 1
    cases = [("none", "stream", 2**42, 8_000_000), ("none", "random", 2**42, 4_000_000)]
    cases += [("elm2", "stream", 2**42, 4_000_000), ("elm2", "random", 2**28, 500_000)]
    cases += [("elm2", "random", 2**42, requests) for requests in (30_000, 300_000)]
    print_table(
        ["Writes, MB", "Touched (computed)", "100 + twice that", "Peak"],
        (row(*case[:3], bench.scaled(case[3])) for case in cases),
    )


def traces(bench: Bench) -> None:
    records = bench.scaled(500_000)
    chooser = random.Random(1)
    addresses = list(enumerate(64 * chooser.randrange(2**21) for _ in range(records)))
    champsim = struct.Struct("<Q8B6Q")
    formats: dict[str, Callable[[int, int], bytes]] = {
        "stl": lambda i, address: b"%d: read 0x%x\n" % (i, address),
        "rstl": lambda _, address: b"1: read 0x%x\n" % address,
        "dramsim3": lambda i, address: b"0x%x READ %d\n" % (address, i),
        "ramulator": lambda _, address: b"LD %d\n" % address,
        "ramulator-cpu": lambda _, address: b"3 %d\n" % address,
        "champsim": lambda _, address: champsim.pack(4096, *[0] * 10, address + 64, 0, 0, 0),
        "lackey": lambda _, address: b"I  1000,4\n L %x,8\n" % address,
    }

    def row(name: str) -> list[str]:
        plain = b"".join(formats[name](*pair) for pair in addresses)
        path = bench.scratch / "trace"
        settings: Settings = {"protection.scheme": "none", "timing": "at", "trace.format": name}
        path.write_bytes(plain)
        whole = bench.memgrove("run", settings, "--trace", path)
        # Skipping all but the last item leaves little but the reader to time.
        items = whole.result["instructions"] or records
        seconds = []
        for packed in (
            plain,
            gzip.compress(plain, 1),
            lzma.compress(plain, preset=0),
            zstd.compress(plain),
        ):
            path.write_bytes(packed)
            read = bench.memgrove("run", settings | {"run.skip": items - 1}, "--trace", path)
            seconds.append(read.seconds)
        shares = [f"{100 * own / (whole.seconds - seconds[0] + own):.0f} %" for own in seconds]
        return [name, f"{whole.millions_a_second(records):.2f}", *shares]

    header = ["Million records a second", "Reader's share", "from gzip", "from xz", "from zstd"]
    print_table(["Unprotected AT run", *header], map(row, formats))
