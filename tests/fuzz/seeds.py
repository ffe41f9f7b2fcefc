"""seeds.py BUILD FOLDER writes each fuzz target's first inputs, and words to splice into them."""

import gzip
import json
import lzma
import random
import re
import struct
import subprocess
import sys
import tempfile
from compression import zstd
from pathlib import Path

BUILD, FOLDER = map(Path, sys.argv[1:])
DATA = BUILD / "share/memgrove"

STUDY = """\
format = 1
time_limit = "60s"
results = ["run", "attack", "crash"]
seeds = 1
require = { storage = 50 }
set = { traffic.requests = 200, attack.trials = 2, crash.trials = 2, protection.size = "1MiB" }
exclude = [{ protection.arity = 16 }]
[sweep]
design = [{ name = "ELM", protection.scheme = "elm2" }]
protection.arity = [4, 8, 16]
traffic = ["random"]
[[quoted]]
measure = "slowdown"
where = { protection.arity = 4 }
over = { protection.arity = 8 }
take = "least"
values = [1.5]
"""
INPUTS = """\
[sweep]
workload = [{ name = "stream", arguments = ["--size", "4KiB"], directories = ["."] }]
trace = ["study.toml"]
"""
# In the order of trace::Format, after auto.
TRACES = [
    b"# comment\n1: read 0x40\n9: (4) write 0x1000 0xdeadbeef\n",
    b"1:\tread 0x40\r\n2: write 0x88 0x1234\r\n",
    b"0x40 READ 1\n0x1000 P_MEM_WR 20\n",
    b"LD 0x40\nST 4096\n",
    b"3 4096\n0 0x40 8192\n",
    struct.pack("<Q8B6Q", 0x400000, 1, 0, 1, 0, 2, 3, 0, 0, 0x1000, 0, 0x2000, 0, 0, 0) * 3,
    b"==1== Lackey\nI  0400000,4\n L 1ffefff0,8\n M 2000,4\nSB 400\nI  0400004,2\n S 10,16\n",
]


def memgrove(*words):
    return subprocess.run([BUILD / "bin/memgrove", *words], check=True, capture_output=True).stdout


def result_of(*words):
    with tempfile.NamedTemporaryFile() as file:
        memgrove(*words, "--json", file.name)
        return json.loads(Path(file.name).read_text())


def compact(value):
    return json.dumps(value, separators=(",", ":")).encode()


def programs():
    """A workload's headers, with its segments cut short and no sections."""
    whole = (DATA / "workloads/stream").read_bytes()
    (count,) = struct.unpack_from("<H", whole, 56)
    short = bytearray(whole[: 64 + 56 * count + 64])
    struct.pack_into("<Q", short, 40, 0)
    struct.pack_into("<HH", short, 60, 0, 0)
    for header in range(64, 64 + 56 * count, 56):
        struct.pack_into("<Q", short, header + 8, 0)
        struct.pack_into("<Q", short, header + 32, 64)
    yield short


def system_calls():
    """Each call's number, with small arguments of every kind."""
    choose = random.Random(1)
    for number in range(440):
        yield b"".join(
            struct.pack("<H", number) + bytes(choose.choices(range(8), k=12)) for _ in range(2)
        )


def traces():
    for number, text in enumerate(TRACES, 1):
        yield b"\0" + text
        for pack in (bytes, gzip.compress, lzma.compress, zstd.compress):
            yield bytes([number]) + pack(text)


def platforms():
    for file in [*DATA.glob("presets/*"), *DATA.glob("devices/*")]:
        yield re.sub(rb"#.*\n", b"", file.read_bytes())
    for scheme in re.findall(rb"^  (\S+)", memgrove("list").split(b"\n\n")[0], re.MULTILINE):
        yield b'protection.scheme = "%s"\nprotection.size = "16MiB"\n' % scheme
    cost = result_of("cost")
    yield compact({key: cost[key] for key in ("format", "config", "automatic")})


def studies():
    yield from (STUDY.encode(), INPUTS.encode())
    for file in DATA.glob("studies/*"):
        head, *parts = file.read_bytes().split(b"[[part]]")
        yield from [head + b"[[part]]" + part for part in parts] or [head]


def results():
    comparison = result_of("compare", "--traffic", "random", "--set", "traffic.requests=200")
    for design in comparison["designs"][1:]:
        yield compact(comparison | {"designs": [comparison["designs"][0], design]})
    with tempfile.TemporaryDirectory() as name:
        study, sweep = Path(name, "study.toml"), Path(name, "sweep")
        study.write_text(STUDY)
        memgrove("sweep", study, "-o", sweep)
        jobs = {
            file.parent.name: json.loads(file.read_text()) for file in sweep.rglob("result.json")
        }
        yield compact(json.loads((sweep / "sweep.json").read_text()) | {"results": jobs})


def words():
    """What the reference sets as code: every parameter and its choices."""
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text()
    for word in sorted(set(re.findall(r"`([\w.-]+)`", reference, re.ASCII))):
        yield f"\\x0a{word} = 1\\x0a" if "." in word else word


for target, inputs in {
    "elf": programs,
    "system-calls": system_calls,
    "trace": traces,
    "platform": platforms,
    "study": studies,
    "result": results,
}.items():
    (FOLDER / target).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(inputs()):
        (FOLDER / target / str(number)).write_bytes(seed)
(FOLDER / "words").write_text("".join(f'"{word}"\n' for word in words()))
