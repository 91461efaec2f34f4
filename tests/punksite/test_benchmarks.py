import subprocess

import psutil

from benchmarks.load import total


def test_a_process_that_has_ended_since_it_was_listed_counts_for_nothing():
    child = subprocess.Popen(["sleep", "60"])
    listed = [psutil.Process(), psutil.Process(child.pid)]
    child.kill()
    child.wait()

    assert total(listed, lambda process: process.memory_full_info().pss > 0) == 1
