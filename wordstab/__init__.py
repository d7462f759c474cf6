"""Which words and neighbours hold when embeddings are trained again.

The names below are the Python API. Each is imported when it is first used, so that the
command line starts fast; __init__.pyi lists where they are.
"""

import lazy_loader

__version__ = "0.1.0"

_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _imported(name)
    if not isinstance(found, type):
        from wordstab.api import public

        found = public(found)
    globals()[name] = found
    return found
