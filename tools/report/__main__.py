"""Usage: __main__.py SUMMARY FOLDER. `memgrove report` runs it."""

import importlib.util
import sys
from pathlib import Path

LACKS_MODULES = 3


def main() -> int:
    if not all(map(importlib.util.find_spec, ["matplotlib", "jinja2"])):
        return LACKS_MODULES
    sys.path[0] = str(Path(__file__).parents[1])
    from report.page import write_report
    from report.summary import Summary

    try:
        write_report(Summary(Path(sys.argv[1])), Path(sys.argv[2]))
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


sys.exit(main())
