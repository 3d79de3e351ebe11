"""Runs a command, and prints the time that it took, its processor time and its peak memory as JSON."""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
seconds = time.perf_counter() - start
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"ms": 1000 * seconds, "cpuMs": 1000 * (usage.ru_utime + usage.ru_stime), "peak": peak}))
