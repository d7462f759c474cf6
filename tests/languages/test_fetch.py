import csv
import gzip
import hashlib
import json
import re
import shutil
import tarfile
import threading
from email.utils import formatdate
from fnmatch import fnmatchcase
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import pytest

import wordstab
from wordstab.ingest.fetch import catalog, origins
from wordstab.ingest.files.sources import Walker
from wordstab.options.arguments import as_paths
from wordstab.workflows.study_file import read_study

from made_up_text import write_corpus
from manual import ROOT

FILES = {"K'iche' NT.xml": b"first " * 30_000, "Zulu.xml": b"second"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSTAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(
        "urllib3.util.retry.time", SimpleNamespace(sleep=taken.append, time=lambda: 1000)
    )
    return taken


def pinned(mirror, name, content):
    """Puts a file where GitHub's address for it would be."""
    digest = hashlib.sha1(f"blob {len(content)}\0".encode() + content).hexdigest()
    pin = catalog.Pin(name, "owner/repo", "abc", f"data/{name}", digest, "zul")
    (mirror / pin.address).parent.mkdir(parents=True, exist_ok=True)
    (mirror / pin.address).write_bytes(content)
    return pin


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that has two Bibles and a small `english`, which stand in for the pinned files."""
    folder = tmp_path / "mirror"
    texts = {f"news/{it.name}": it.read_bytes() for it in write_corpus(tmp_path / "new").iterdir()}
    collections = {"bibles": FILES, "english": texts | {"fiction/novel.txt": b"Once."}}
    pins = {
        collection: [pinned(folder, *file) for file in files.items()]
        for collection, files in collections.items()
    }
    real = catalog.pins
    monkeypatch.setattr(catalog, "pins", lambda name: pins.get(name) or real(name))
    return folder


@pytest.fixture
def server(mirror):
    class Handler(SimpleHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def log_message(self, *arguments):
            pass

        def do_GET(self):
            self.server.asked.append(self.headers["Range"])
            self.server.clients.add(self.client_address)
            if self.server.refusals:
                status, retry_after = self.server.refusals.pop(0)
                self.send_response(status)
                self.send_header("Content-Length", 0)
                if retry_after:
                    self.send_header("Retry-After", retry_after)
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
            cut_at = self.server.cuts.pop(0) if self.server.cuts else self.server.cut_at
            target.write(source.read(cut_at))
            self.close_connection = bool(source.read(1))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as server:
        server.cut_at, server.url = -1, f"http://127.0.0.1:{server.server_port}/"
        server.asked, server.refusals, server.has_ranges = [], [], True
        server.cuts, server.clients = [], set()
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
    assert len(server.clients) == 1  # one connection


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


def test_a_mirror_that_forbids_a_missing_file_is_tried_as_a_cache(server, mirror, cache):
    wordstab.fetch("bibles", mirror=mirror, cache=mirror)
    server.refusals = [(403, None)]
    wordstab.fetch("bibles", mirror=server.url, include="zulu*")
    assert (list(held(cache)), len(server.asked)) == (["Zulu.xml"], 2)


def test_a_busy_server_is_asked_again_after_the_pause_that_it_names(server, cache, pauses, run):
    date = formatdate(1090, usegmt=True)
    server.refusals = [(503, None), (502, None), (429, "7"), (503, date), (429, None)]
    result = run("fetch", "bibles", "--mirror", server.url)
    assert (held(cache), pauses) == (FILES, [2, 7, 90, 16])
    assert "HTTP 429, and the server asks for a pause of 7 s" in result.stderr


@pytest.mark.parametrize(
    ("status", "retry_after", "tries"), [(429, "7", 6), (429, "86400", 1), (401, None, 1)]
)
def test_a_server_that_keeps_refusing_is_given_up(server, status, retry_after, tries):
    server.refusals = [(status, retry_after)] * 9
    with pytest.raises(wordstab.WordstabError, match=f"HTTP {status}"):
        wordstab.fetch("bibles", mirror=server.url)
    assert len(server.asked) == tries


def test_a_download_that_breaks_before_its_first_byte_is_tried_again(server, cache):
    server.cuts = [0, 0]
    wordstab.fetch("bibles", mirror=server.url)
    assert (held(cache), server.asked) == (FILES, [None] * 4)


def test_a_wrong_start_from_an_earlier_command_is_dropped(server, cache):
    (cache / ".partial").mkdir(parents=True)
    (cache / f".partial/bibles-{catalog.pins('bibles')[0].git_blob_sha1}").write_bytes(b"wrong")
    wordstab.fetch("bibles", mirror=server.url)
    assert held(cache) == FILES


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


@pytest.mark.parametrize("collection", catalog.CREDITS)
def test_windows_and_macos_can_hold_every_pinned_file(collection):
    files = [pin.file.lower() for pin in catalog.pins(collection)]
    assert len(set(files)) == len(files)
    assert not [file for file in files if re.search(r'[<>:"\\|?*]|[. ](/|$)', file)]


def test_the_pins_match_real_copies(real_data, tmp_path):
    assert wordstab.fetch("wals", mirror=real_data).downloaded == 6
    assert wordstab.fetch("benchmarks", mirror=real_data).downloaded == 22
    shutil.copytree(real_data / "formats/ces", tmp_path / "copy/bibles")
    assert wordstab.fetch("bibles", mirror=tmp_path / "copy", include="Gaelic*").downloaded == 1
    shutil.unpack_archive(real_data / "english/speeches-sotu/sotu.tar.xz", tmp_path / "copy/sotu")
    assert wordstab.fetch("sotu", mirror=tmp_path / "copy").downloaded == 233


@pytest.fixture
def study(tmp_path):
    """Writes a study file that reads one corpus, with these further keys."""

    def write(keys):
        text = f'[[inputs]]\nkind = "corpus"\nname = "news"\nformat = "sentences"\n{keys}'
        (tmp_path / "study.toml").write_text(text)
        return tmp_path / "study.toml"

    return write


def statuses(result):
    return [(step["kind"], step["status"]) for step in json.loads(result.stdout)]


def test_a_study_fetches_what_it_reads_once(study, server, cache, tmp_path, run, rows):
    names = [file.name for file in (tmp_path / "new").iterdir()]
    (tmp_path / "own.csv").write_text("file,desk\n" + "".join(f"{it},home\n" for it in names))
    file = study('collection = "english"\npaths = "ne*"\nmetadata = "own.csv"')
    command = ("run", file, "--mirror", server.url, "--json")
    assert statuses(run(*command, "--dry-run")) == [("fetch", "to do"), ("corpus", "to do")]
    assert not server.asked and not cache.exists()

    result = run(*command)
    assert statuses(result) == [("fetch", "done now"), ("corpus", "done now")]
    assert "Reuters" in result.stderr and "ELTeC" not in result.stderr
    assert [folder.name for folder in (cache / "english").iterdir()] == ["news"]
    assert rows("select documents from corpora") == [{"documents": len(names)}]

    assert {status for _, status in statuses(run(*command))} == {"already done"}
    (cache / "english/news" / names[0]).write_text("damaged")
    assert statuses(run(*command))[0] == ("fetch", "done now")
    assert len(server.asked) == len(names) + 1


def test_a_folder_in_data_takes_a_collections_place(study, server, tmp_path, run):
    command = ("run", study('collection = "english"'), "--mirror", server.url, "--json")
    assert statuses(run(*command, "--data", tmp_path, "--dry-run"))[0] == ("fetch", "to do")
    (tmp_path / "new").rename(tmp_path / "english")
    # A folder of that name beside the file may be anything.
    assert statuses(run(*command, "--dry-run"))[0] == ("fetch", "to do")
    result = run(*command, "--data", tmp_path)
    assert statuses(result) == [("corpus", "done now")]
    assert "in place of the public collection" in result.stderr and not server.asked


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('collection = "englsh"', "no collection 'englsh'; choose one of"),
        ('collection = "english"\npaths = "nws"', "has no 'nws'. Did you mean 'news'"),
        ('collection = "english"\npaths = "../bibles"', "has no '../bibles'"),
        ('collection = "english"\nmetadata = "absent.csv"', "absent.csv does not exist"),
        ('collection = "english"\n[[ensembles]]\ncorpora = "nws"', "no corpus or group"),
    ],
)
def test_a_studys_mistakes_are_found_before_any_download(study, server, run, keys, message):
    result = run("run", study(keys), "--mirror", server.url)
    assert result.exit_code == 2 and message in result.stderr and not server.asked


STUDIES = sorted(ROOT.glob("studies/*.toml"))


@pytest.mark.parametrize("file", STUDIES, ids=lambda path: path.name)
def test_the_theses_studies_read_only_what_is_pinned(file, cache):
    study = read_study(file, None)
    files = [
        cache / name / pin.file for name, pins in study.places.downloads.items() for pin in pins
    ]
    for source in study.inputs:
        for path in as_paths(source.arguments.get("paths") or source.arguments["path"]):
            assert any(each.is_relative_to(path) for each in files)


@pytest.mark.slow
def test_the_studies_read_the_same_bytes_in_the_same_order_once_fetched(real_data, cache, tmp_path):
    """The research data is in archives. It has no exact copy of NLTK's Reuters."""
    for collection in ("english", "treebanks"):
        with (real_data / collection / "upstream.csv").open() as file:
            upstream = {
                row["local"]: catalog.Pin("", *list(row.values())[:4])
                for row in csv.DictReader(file)
            }
        for local, content in local_files(real_data / collection, upstream):
            target = tmp_path / "mirror" / upstream[local].address
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    wordstab.fetch("treebanks", mirror=tmp_path / "mirror")
    domains = ["encyclopedia-*", "fiction-*", "reviews-*", "science-*", "speeches-*"]
    wordstab.fetch("english", mirror=tmp_path / "mirror", include=domains)

    def corpora(data):
        inputs = (source for file in STUDIES for source in read_study(file, data).inputs)
        paths = {
            tuple(as_paths(it.arguments["paths"])): None
            for it in inputs
            if it.kind == "corpus" and it.arguments["name"] != "news"
        }
        return [[hash(source.stream.read()) for source in Walker().walk(each)] for each in paths]

    fetched = corpora(None)
    assert len(fetched) == 6 and fetched == corpora(real_data)


def local_files(folder, names):
    """The content of each name, which may be ARCHIVE#MEMBER."""
    for file in {name.partition("#")[0] for name in names}:
        if file in names:
            content = (folder / file).read_bytes()
            yield file, gzip.decompress(content) if file.endswith(".gz") else content
        else:
            with tarfile.open(folder / file) as archive:
                yield from ((f"{file}#{it.name}", archive.extractfile(it).read()) for it in archive)
