"""Serving the database's site from this machine."""

import errno
import socket
from pathlib import Path
from typing import Annotated

from wordstab.db import Database, DatabasePath
from wordstab.errors import InputError
from wordstab.options.annotations import Range
from wordstab.publish.folder import stamp, stamp_of
from wordstab.showing.messages import log

Port = Annotated[int, Range(0, 65535)]


def serve(
    *, host: str = "127.0.0.1", port: Port = 8001, examples: bool = False, db: DatabasePath = None
) -> None:
    """Browse the database as a site on this machine.

    It serves the database as it is now, until it is interrupted.

    Args:
        host: The address to listen on.
        port: The port; 0 takes any free one.
        examples: Include what quotes the texts: sentences with their documents' names, paraphrases
            and rare words.

    Example:
        >>> served = wordstab.serve(port=8001)
    """
    import uvicorn
    from datasette.app import Datasette

    # First, so that a busy port is reported before a long publishing.
    with _listener(host, port) as listener:
        application = Datasette(config_dir=current_site(db, examples)).app()
        shown = f"[{host}]" if ":" in host else host
        log.info("Serving at http://%s:%d/ (Ctrl-C stops)", shown, listener.getsockname()[1])
        config = uvicorn.Config(application, log_level="warning", lifespan="on")
        uvicorn.Server(config).run(sockets=[listener])


def current_site(db: DatabasePath, examples: bool = False) -> Path:
    """The site in the side folder, published again if the database has changed since."""
    database = Database(db)
    # Opening it refuses a missing or foreign file, and makes any upgrade before the stamp is read.
    with database.read():
        folder = database.files.root / "site"
    with database.files.lock("site"):
        if stamp_of(folder) != stamp(database, examples):
            from wordstab.publish.building import publish_site

            log.info("Publishing %s ...", database.path)
            publish_site(folder, examples=examples, replace=True, db=database.path)
    return folder


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use; give another with --port, or --port 0 for any free one."
            ) from error
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}); give another --host or --port."
        ) from error
    # asyncio sets this only on sockets that it made. Without it a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
