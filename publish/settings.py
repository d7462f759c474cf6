"""A site's settings.json, which is its owner's: what it says outlasts publishing."""

import json
import re
from pathlib import Path
from typing import Any

from datasette.app import DEFAULT_SETTINGS

from wordstab.errors import InputError, did_you_mean

SETTINGS_FILE = "settings.json"

_DEFAULTS = {
    "sql_time_limit_ms": 3000,
    "facet_time_limit_ms": 1000,
    "default_facet_size": 12,
    "default_page_size": 50,
    "max_returned_rows": 2000,
    # Datasette would scan every column of a table for each page, to find some.
    "suggest_facets": False,
}


def site_settings(folder: Path, base_url: str | None, allow_sql: bool | None) -> dict[str, Any]:
    """The defaults, under those of the site that is in the folder, under those given now."""
    given = {"base_url": base_url, "default_allow_sql": allow_sql}
    settings: dict[str, Any] = _DEFAULTS | _kept(folder / SETTINGS_FILE)
    settings |= {name: value for name, value in given.items() if value is not None}
    if "base_url" in settings:
        settings["base_url"] = _as_prefix(settings["base_url"])
    return settings


def _kept(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        settings = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not JSON ({error}); mend it or delete it.") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path} holds no object of settings; mend it or delete it.")
    for name, value in settings.items():
        if name not in DEFAULT_SETTINGS:
            hint = did_you_mean(name, DEFAULT_SETTINGS) or " Take it out."
            raise InputError(f"{path} has {name!r}, which is no setting of Datasette.{hint}")
        # Datasette would take "false", in quotes, for true.
        if isinstance(value, str) != isinstance(usual := DEFAULT_SETTINGS[name], str):
            raise InputError(
                f"{path} has {json.dumps(value)} for {name!r}; "
                f"write it as in {json.dumps(name)}: {json.dumps(usual)}."
            )
    return settings


def _as_prefix(base_url: str) -> str:
    parts = [part for part in base_url.split("/") if part]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise InputError(
            f"The base URL is {base_url!r}; give --base-url a path alone, of ASCII letters, "
            "digits and dashes, such as /words/."
        )
    return "/".join(["", *parts, ""])
