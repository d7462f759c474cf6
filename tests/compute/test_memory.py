import pytest

from wordstab.compute import memory, pool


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
