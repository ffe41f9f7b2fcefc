"""A user's core in a parent project, from the CMake call to its compiled-in synthesis figures."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")

# Synthesis does not mind the ports. In osu018 a flip-flop has the area of four NAND gates.
GATES = """
module gates #(parameter int Width = 1) (
    input logic clk_i, input logic [Width-1:0] a_i, b_i, output logic [Width-1:0] y_o);
  always_ff @(posedge clk_i) y_o <= ~(a_i & b_i);
endmodule
"""


def run(*command: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, timeout=120)


def configure(folder: Path, call: str) -> subprocess.CompletedProcess[str]:
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 4.4)\nproject(parent CXX)\nenable_testing()\n"
        "set(MEMGROVE_PROGRAM ON)\n"
        f'add_subdirectory("{ROOT}" memgrove)\n{call}\n'
    )
    return run("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build")


@pytest.mark.skipif(
    not (shutil.which("yosys") and shutil.which("sta") and LIBERTY.exists()),
    reason="needs Yosys, OpenSTA and the osu018 library",
)
def test_a_users_core_is_synthesised_until_its_record_is_current(tmp_path: Path) -> None:
    source = tmp_path / "gates.sv"
    source.write_text(GATES)
    call = "memgrove_core(NAME mine KINDS {} TOP gates SOURCES gates.sv PARAMETERS Width=8)"
    assert "needs some of: aes-encrypt" in " ".join(
        configure(tmp_path, call.format("des")).stderr.split()
    )
    assert configure(tmp_path, call.format("prince")).returncode == 0
    assert "conformance: mine" in run("ctest", "-N", "--test-dir", tmp_path / "build").stdout

    build = tmp_path / "build/memgrove"
    synthesise = (ROOT / "tools/synthesise", "--build", build, "mine")

    def is_current() -> bool:
        assert run("cmake", tmp_path / "build").returncode == 0
        compiled = '"mine"' in (build / "rtl/figures/synthesis_records.inc").read_text()
        assert compiled == (run(*synthesise, "--check").returncode == 0)
        return compiled

    assert not is_current()
    assert "Synthesised mine" in run(*synthesise).stderr
    figures = json.loads((tmp_path / "synthesis.json").read_text())["mine"]
    assert (figures["gate_equivalents"], figures["flip_flops"]) == (8 * 4 + 8, 8)
    # A gate and a flip-flop's set-up time, in a 180 nm process.
    assert 100 < figures["input_path_ps"] == figures["critical_path_ps"] < 400
    assert figures["register_path_ps"] == 0

    source.write_text("// Only a comment.\n" + GATES)
    assert is_current()
    assert run(*synthesise).stderr == ""

    source.write_text(GATES.replace("a_i & b_i", "a_i & undriven"))
    assert not is_current()
    failed = run(*synthesise)
    assert failed.returncode == 1
    assert "no driver" in failed.stderr


def test_an_unknown_block_is_refused() -> None:
    refused = run(ROOT / "tools/synthesise", "--check", "nothing")
    assert refused.returncode == 1
    assert "there is no block nothing" in refused.stderr
