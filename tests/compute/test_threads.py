import threading
import time
from dataclasses import dataclass

import pytest

from wordstab.compute.workers.pool import running


@dataclass
class Steps:
    """Work in equal steps, which notes who else is at work."""

    name: int
    log: list
    at_work: set
    work: float = 1

    def __call__(self, report):
        for step in range(50):
            self.at_work.add(self.name)
            time.sleep(0.0005)
            self.log.append((self.name, len(self.at_work)))
            self.at_work.remove(self.name)
            if self.work == 0:
                raise ValueError("failed")
            report((step + 1) / 50)
        return self.name


def test_the_last_runs_share_the_cores_and_never_exceed_them(tmp_path):
    log, at_work = [], set()
    tasks = [Steps(name, log, at_work) for name in range(5)]
    with running("", tasks, tmp_path, 2, frees_gil=True) as results:
        assert sorted(results) == [(name, name) for name in range(5)]
    names = [name for name, _ in log]
    assert max(busy for _, busy in log) == 2
    assert set(names[:50]) <= {0, 1}
    # Without turns, the fifth would begin only when the third or the fourth had ended.
    before_last = names[: names.index(4)]
    assert before_last.count(2) < 50 and before_last.count(3) < 50


def test_a_failure_keeps_what_finished_and_leaves_no_thread(tmp_path):
    before, finished = threading.active_count(), []
    tasks = [Steps(name, [], set(), work=name != 1) for name in range(4)]
    with pytest.raises(ValueError), running("", tasks, tmp_path, 1, frees_gil=True) as results:
        finished.extend(results)
    assert finished[0] == (0, 0)
    assert threading.active_count() <= before + 1  # the progress bar's own
