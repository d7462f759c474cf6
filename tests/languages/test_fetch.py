import hashlib
import shutil
import threading
from fnmatch import fnmatchcase
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO
from pathlib import Path

import pytest

import wordstab
from wordstab.ingest.fetch import catalog, download, origins

FILES = {"K'iche' NT.xml": b"first " * 30_000, "Zulu.xml": b"second"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSTAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder laid out as GitHub's addresses are, and pins for its two files."""
    folder = tmp_path / "mirror/owner/repo/abc/bibles"
    folder.mkdir(parents=True)
    pins = []
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
        digest = hashlib.sha1(f"blob {len(content)}\0".encode() + content).hexdigest()
        pins.append(catalog.Pin(name, "owner/repo", "abc", f"bibles/{name}", digest, "zul"))
    monkeypatch.setattr(download, "pins", lambda collection: pins)
    return tmp_path / "mirror"


@pytest.fixture
def server(mirror):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def do_GET(self):
            self.server.asked.append(self.headers["Range"])
            if self.server.refusals:
                self.send_response(self.server.refusals.pop())
                self.send_header("Retry-After", "7")
                self.end_headers()
            elif self.headers["Range"] and self.server.has_ranges:
                start = int(self.headers["Range"].strip("bytes=-"))
                rest = Path(self.translate_path(self.path)).read_bytes()[start:]
                self.send_response(206)
                self.send_header("Content-Length", len(rest))
                self.end_headers()
                self.copyfile(BytesIO(rest), self.wfile)
            else:
                super().do_GET()

        def copyfile(self, source, target):
            target.write(source.read(self.server.cut_at))

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as server:
        server.cut_at, server.url = -1, f"http://127.0.0.1:{server.server_port}/"
        server.asked, server.refusals, server.has_ranges = [], [], True
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def held(cache):
    return {path.name: path.read_bytes() for path in cache.rglob("*") if path.suffix == ".xml"}


def test_files_come_from_a_server_with_their_credit(server, cache, run):
    result = run("fetch", "bibles", "--mirror", server.url)
    assert held(cache) == FILES
    assert "2 new" in result.stdout and "CC0" in result.stdout and "Steedman" in result.stdout
    assert "Zulu.xml,zul" in (cache / "bibles/index.csv").read_text()


def test_only_missing_or_damaged_files_are_fetched_again(mirror, cache):
    assert wordstab.fetch("bibles", mirror=mirror, include="zulu*").files == ["Zulu.xml"]
    assert wordstab.fetch("bibles", mirror=mirror).downloaded == 1
    (cache / "bibles/Zulu.xml").write_bytes(b"sec")
    assert wordstab.fetch("bibles", mirror=mirror).downloaded == 1
    assert held(cache) == FILES


def test_a_copy_of_a_cache_is_a_mirror(mirror, cache, tmp_path):
    wordstab.fetch("bibles", mirror=mirror)
    wordstab.fetch("bibles", mirror=cache, cache=tmp_path / "other")
    assert held(tmp_path / "other") == FILES


def test_a_busy_server_is_asked_again_after_the_pause_that_it_names(server, cache, monkeypatch):
    pauses, server.refusals = [], [503, 429]
    monkeypatch.setattr("urllib3.util.retry.time.sleep", pauses.append)
    wordstab.fetch("bibles", mirror=server.url)
    assert (held(cache), pauses) == (FILES, [7, 7])
    server.refusals = [429] * 9
    with pytest.raises(wordstab.WordstabError, match="HTTP 429"):
        wordstab.fetch("bibles", mirror=server.url, cache=cache / "other")


def test_a_broken_download_goes_on_where_it_stopped(server, cache):
    server.cut_at = 1 << 16
    wordstab.fetch("bibles", mirror=server.url)
    assert held(cache) == FILES
    assert server.asked == [None, "bytes=65536-", "bytes=131072-", None]


def test_half_a_file_stays_out_of_the_collection_until_the_next_command(server, cache, run):
    server.cut_at, server.has_ranges = 1 << 16, False
    result = run("fetch", "bibles", "--mirror", server.url)
    assert result.exit_code == 3 and "Could not download K'iche' NT.xml" in result.stderr
    assert [path.name for path in (cache / "bibles").iterdir()] == ["index.csv"]
    server.cut_at, server.has_ranges, server.asked = -1, True, []
    wordstab.fetch("bibles", mirror=server.url)
    assert (held(cache), server.asked) == (FILES, ["bytes=65536-", None])


@pytest.mark.parametrize(("content", "fault"), [(b"other", "pinned hash"), (None, "not found")])
def test_a_wrong_file_is_refused_and_the_rest_kept(server, mirror, cache, run, content, fault):
    path = next(mirror.rglob("K*.xml"))
    path.write_bytes(content) if content else path.unlink()
    result = run("fetch", "bibles", "--mirror", server.url)
    assert result.exit_code == 3 and fault in result.stderr
    assert list(held(cache)) == ["Zulu.xml"]


def test_an_endless_file_is_refused(mirror, monkeypatch):
    monkeypatch.setattr(origins, "MAX_BYTES", 100)
    with pytest.raises(wordstab.WordstabError, match="over 100 bytes"):
        wordstab.fetch("bibles", mirror=mirror)


def test_usage_errors(mirror, run):
    assert run("fetch", "wals", "--mirror", mirror / "absent").exit_code == 2
    result = run("fetch", "bibles", "--mirror", mirror, "--include", "Zuul.xml")
    assert result.exit_code == 2 and "Did you mean 'Zulu.xml'" in result.stderr


@pytest.mark.parametrize("collection", catalog.CREDITS)
def test_every_pinned_file_has_one_credit(collection):
    for pin in catalog.pins(collection):
        assert sum(fnmatchcase(pin.file, glob) for glob in catalog.CREDITS[collection]) == 1
        assert len(pin.commit) == len(pin.git_blob_sha1) == 40


def test_the_pins_match_real_copies(real_data, tmp_path):
    assert wordstab.fetch("wals", mirror=real_data).downloaded == 6
    assert wordstab.fetch("benchmarks", mirror=real_data).downloaded == 22
    shutil.copytree(real_data / "formats/ces", tmp_path / "copy/bibles")
    assert wordstab.fetch("bibles", mirror=tmp_path / "copy", include="Gaelic*").downloaded == 1
    shutil.unpack_archive(real_data / "english/speeches-sotu/sotu.tar.xz", tmp_path / "copy/sotu")
    assert wordstab.fetch("sotu", mirror=tmp_path / "copy").downloaded == 233
