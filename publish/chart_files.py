"""A chart in a file, which keeps its figure so that it can be restyled."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from wordstab.errors import InputError
from wordstab.options.annotations import checked
from wordstab.options.arguments import PathLike
from wordstab.publish.charts.rendering import FORMATS, saved
from wordstab.publish.seals import is_sealed, sealed
from wordstab.system.outputs import OutputFile

# Before Python 3.12, only the path of this operating system can be a base class.
if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())

_NOTEBOOK_DPI = 110


class ChartFile(_Path):
    """The path of a chart, with its matplotlib `figure`. A notebook shows that as it is now."""

    figure: Figure

    def save(
        self, output: PathLike | None = None, *, replace: bool = False, **options: Any
    ) -> "ChartFile":
        """Write the figure again, here or to `output`. `options` are those of `Figure.savefig`."""
        return written(self.figure, chart_path(output or self), replace, (), **options)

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
    return path


def written(
    figure: Figure, path: Path, replace: bool, inputs: Iterable[Path], **options: Any
) -> ChartFile:
    format = _format_of(path)
    content = saved(figure, format, **options)

    def is_ours(path: Path) -> bool:
        old = path.read_bytes()
        return old == content or is_sealed(old, format)

    OutputFile(path, replace=replace, inputs=inputs, is_ours=is_ours).write(sealed(content, format))
    file = ChartFile(path)
    file.figure = figure
    return file


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
