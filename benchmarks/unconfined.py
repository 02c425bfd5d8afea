"""Times `xigua grade --no-sandbox` on Linux: with fork, and without it, as on Windows. Usage: [STUDENT_COUNT]"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.io.atomic import write_atomically
from autograder.simulation import Simulator

LESSON = "03-tree"
# Label -> the assignments to `pool` that select it.
MODES = {
    "fork": "pass",
    "no fork, no spare interpreter": "pool.CAN_FORK = False; pool.SPARE_PROCESS_COUNT = 0",
    "no fork, spare interpreters": "pool.CAN_FORK = False",
}
PROGRAM = "from autograder.sandbox.host import pool; {}; from autograder.cli import app; app()"


def measure_run(course_root: Path, settings: str) -> tuple[float, float]:
    """Wall and CPU seconds. The CPU time lacks forked children, for which no process waits."""
    command = [sys.executable, "-c", PROGRAM.format(settings), "grade", LESSON, "--no-sandbox"]
    start, start_cpu_seconds = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, cwd=course_root, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, sum(os.times()[2:4]) - start_cpu_seconds


def main(student_count: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        course = init_course(Path(directory, "course"))
        release_assignment(course, LESSON)
        for student_id, _name, notebook in Simulator(course, LESSON).simulate_class(student_count):
            write_atomically(course.get_submitted_path(student_id, LESSON, LESSON), json.dumps(notebook))
        print(
            f"{LESSON}, {student_count} simulated students\n\n| Children | Wall, s | CPU, s | Load |\n|---|---|---|---|"
        )
        for index, (label, settings) in enumerate(MODES.items()):
            wall_seconds, cpu_seconds = measure_run(shutil.copytree(course.root, Path(directory, str(index))), settings)
            print(f"| {label} | {wall_seconds:.1f} | {cpu_seconds:.1f} | {os.getloadavg()[0]:.0f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
