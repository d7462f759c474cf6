import pytest

from wordstab.compute.workers import memory, pool, torch_pool


@pytest.mark.parametrize(("limit", "jobs"), [("max", 8), ("3500", 3), ("100", 1)])
def test_jobs_fit_under_the_limit_of_a_batch_job(tmp_path, monkeypatch, limit, jobs):
    for group, its_limit in (("job", limit), ("job/step", "max")):
        (tmp_path / group).mkdir()
        (tmp_path / group / "memory.max").write_text(f"{its_limit}\n")
        (tmp_path / group / "memory.stat").write_text("anon 400\nfile 3000\n")
    (tmp_path / "own").write_text("0::/job/step\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(pool.loky, "cpu_count", lambda: 8)
    assert pool.job_count(None, bytes_each=1000) == jobs
    assert pool.job_count(5, bytes_each=1000) == 5


def test_a_worker_that_grows_keeps_what_it_holds():
    def hold(megabytes):
        import os
        import time

        os.held = b"x" * (megabytes << 20)
        time.sleep(1.1 * bool(megabytes))  # loky looks at a worker's size once a second
        return os.getpid()

    with torch_pool.torch_workers(1, 1) as executor:
        assert len({executor.submit(hold, size).result() for size in (0, 400, 0)}) == 1
