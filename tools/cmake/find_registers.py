"""Reads Verilator's XML of a block, and writes a control file that makes its registers readable.

A register is a variable that a clocked process assigns with <=, or with = if something outside
that process reads it. Usage: find_registers.py BLOCK.xml REGISTERS.vlt
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# A variable's module and name.
Variable = tuple[str, str]


def written(target: Element) -> Iterator[str]:
    if target.tag in ("varref", "varxref"):
        yield target.attrib["name"]
    else:
        # A selection writes to its first operand, and a concatenation to all of them.
        for operand in target if target.tag == "concat" else target[:1]:
            yield from written(operand)


def assigned(scope: Element, kind: str) -> set[str]:
    return {name for assignment in scope.iter(kind) for name in written(assignment[-1])}


def uses(scope: Element) -> Counter[str]:
    return Counter(reference.attrib["name"] for reference in scope.iter("varref"))


def is_clocked(process: Element) -> bool:
    return any(item.get("edgeType") in ("POS", "NEG") for item in process.iter("senitem"))


def classify(module: Element) -> tuple[set[str], set[str]]:
    """The module's registers, and what its combinational logic drives."""
    used = uses(module) + Counter(var.attrib["name"] for var in module.findall("var[@dir]"))
    # Temporaries and loop counters, whose names may recur in other processes.
    local = {
        var.attrib["name"]
        for path in (".//func//var", ".//always//var", ".//var[@vartype='integer']")
        for var in module.iterfind(path)
    }
    registers: set[str] = set()
    wires = assigned(module, "contassign")
    for process in module.iter("always"):
        if is_clocked(process):
            outside = used - uses(process)
            registers |= assigned(process, "assigndly")
            registers |= {name for name in assigned(process, "assign") - local if outside[name]}
        else:
            wires |= assigned(process, "assign") - local
    return registers, wires


def main(netlist: Path, control: Path) -> None:
    registers: set[Variable] = set()
    wires: set[Variable] = set()
    for module in ElementTree.parse(netlist).iter("module"):
        for found, names in zip((registers, wires), classify(module), strict=True):
            found.update((module.attrib["origName"], name) for name in names)
    lines = ["`verilator_config"]
    lines += [f"// mixed {module}.{name}" for module, name in sorted(registers & wires)]
    lines += [f'public_flat_rd -module "{each}" -var "{name}"' for each, name in sorted(registers)]
    control.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
