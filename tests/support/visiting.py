"""Serving a published folder, and reading it as a visitor would."""

import csv
import io
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import httpx
import lxml.html

# Stock Datasette, in a Python that cannot import what only wordstab needs.
STOCK_DATASETTE = """
import sys
for name in "wordstab duckdb numpy numba gensim matplotlib pyarrow".split():
    sys.modules[name] = None
from datasette.cli import cli
cli()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """A client of the server that this command starts."""
    settings = {"follow_redirects": True, "trust_env": False, "timeout": 60}
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", **settings) as client,
    ):
        try:
            while not _answers(port):
                assert server.poll() is None
                time.sleep(0.05)
            yield client
        finally:
            server.terminate()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def served(folder, *flags):
    """A client of `datasette FOLDER`."""
    port = free_port()
    command = [sys.executable, "-c", STOCK_DATASETTE, folder, "--port", str(port), *flags]
    return listening(command, port)


def page(client, path, status=200, **arguments):
    response = client.get(path, params=arguments or None)
    assert response.status_code == status, response.url
    return lxml.html.fromstring(response.text)


def texts(html, path):
    return [" ".join(each.text_content().split()) for each in html.xpath(path)]


def csv_rows(client, path, **arguments):
    response = client.get(path, params=arguments or None).raise_for_status()
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.text, newline="")))


def crawl(client, start="/", each_kind=2):
    """Follows a few links of each kind, all of which must work and stay under `start`.

    Returns the addresses that it visited.
    """
    root = str(client.base_url.join(start))
    waiting, seen, kinds = [root], {root}, Counter()
    for address in waiting:
        response = client.get(address)
        assert response.status_code == 200 and str(response.url).startswith(root), address
        if not response.headers["content-type"].startswith("text/html"):
            continue
        html = lxml.html.fromstring(response.text)
        words = " ".join(html.xpath("//main//*[not(self::pre or self::textarea)]/text()"))
        assert not re.search(r"\b(None|Undefined|nan)\b", words) or "/wordstab/" in address, address
        for link in html.xpath("//a/@href | //link/@href | //@src"):
            target = urldefrag(urljoin(str(response.url), link)).url
            if urlsplit(target).hostname != "127.0.0.1":
                continue
            assert target.startswith(root), (address, link)
            if target not in seen and kinds[kind := _kind(target[len(root) :])] < each_kind:
                kinds[kind] += 1
                seen.add(target)
                waiting.append(target)
    return waiting


def _kind(address):
    """Each table and saved query is a kind. To sort a table is one kind, whichever it is."""
    parts = urlsplit(address)
    names = frozenset(parse_qs(parts.query))
    table = re.fullmatch(r"wordstab/\w+(/\d+)?(\.\w+)?", parts.path)
    if table and (names or any(table.groups())):
        special = frozenset(name for name in names if name.startswith("_"))
        return bool(table[1]), table[2], len(names) > len(special), min(special, default=None)
    return parts.path, names - {"k", "ensemble", "study"}
