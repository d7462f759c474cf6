"""A chart in a file, which keeps its figure so that it can be restyled."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from wordstab.annotations import checked
from wordstab.arguments import PathLike
from wordstab.errors import InputError
from wordstab.publish.charts.rendering import FORMATS, saved

# Before Python 3.12, only the path of this operating system can be a base class.
if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())

_NOTEBOOK_DPI = 110


class ChartFile(_Path):
    """The path of a chart, with its matplotlib `figure`. A notebook shows that as it is now."""

    figure: Figure

    def save(self, output: PathLike | None = None, **options: Any) -> "ChartFile":
        """Write the figure again, here or to `output`. `options` are those of `Figure.savefig`."""
        return written(self.figure, chart_path(output or self), **options)

    def __repr__(self) -> str:
        return repr(Path(self))

    def __reduce__(self) -> Any:
        return Path(self).__reduce__()

    def _repr_png_(self) -> bytes | None:
        if not hasattr(self, "figure"):  # a path derived from this one, such as its folder
            return None
        return saved(self.figure, "png", dpi=_NOTEBOOK_DPI)


def chart_path(output: PathLike) -> Path:
    path: Path = checked("output", output, Path)
    if _format_of(path) not in FORMATS:
        raise InputError(
            f"Cannot write {path.name}; give an --output ending in .svg, .png or .pdf."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}; make it, or give another --output.")
    return path


def written(figure: Figure, path: Path, **options: Any) -> ChartFile:
    path.write_bytes(saved(figure, _format_of(path), **options))
    file = ChartFile(path)
    file.figure = figure
    return file


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
