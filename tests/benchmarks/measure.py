"""Time whole processes, and print figures beside their targets."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

FXX = str(Path(sys.executable).with_name("fxx"))


def seconds(command, stdin="/dev/null"):
    with open(stdin, "rb") as source:
        started = time.perf_counter()
        subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started


def medians(runs, rounds):
    """For each name's (command, stdin), the median time. Interleaved, so all share any noise."""
    times = [{name: seconds(*run) for name, run in runs.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in runs}


def fxx_json(*args, fxx=FXX):
    done = subprocess.run([fxx, *map(str, args), "--json"], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def note(text):
    print(f"          {text}", flush=True)


def target(met, text):
    print(f"  {'met   ' if met else 'MISSED'}  {text}", flush=True)
