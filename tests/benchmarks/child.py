"""Runs one measurement in a fresh process, as the peers' are."""

import importlib
import json
import subprocess
import sys


def last_json_line(command, **options):
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout
    return json.loads([line for line in output.splitlines() if line.startswith("{")][-1])


def measured(function, *arguments):
    return last_json_line([sys.executable, "-m", __name__, function, *arguments])


if __name__ == "__main__":
    module, function = sys.argv[1].split(".")
    print(json.dumps(getattr(importlib.import_module(f"tests.benchmarks.{module}"), function)(*sys.argv[2:])))
