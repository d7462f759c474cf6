"""What decides the vectors of a run."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from wordstab.algorithms import ALGORITHMS, Algorithm
from wordstab.errors import InputError

if TYPE_CHECKING:
    AlgorithmName = str
else:
    AlgorithmName = Literal[tuple(ALGORITHMS)]
Engine = Literal["native", "gensim"]
Vary = Literal["seed", "order", "bootstrap", "sample"]
Contexts = Literal["window", "deps", "deps+"]
Curriculum = Literal["given", "shortest", "longest"]
Batching = Literal["basic", "cumulative"]

MAX_RUNS = 1000
_AUTO_EPOCHS_A_MILLION, _MOST_AUTO_EPOCHS = 20, 100

_CHOICES = {
    "algorithm": get_args(AlgorithmName),
    "engine": get_args(Engine),
    "vary": get_args(Vary),
    "contexts": get_args(Contexts),
    "curriculum": get_args(Curriculum),
    "batching": get_args(Batching),
}

_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "min_count": (1, 10**9),
    "epochs": (1, 10_000),
    "seed": (0, 2**63 - 1),
    "negatives": (1, 100),
    "subsample": (0, 1),
    "learning_rate": (1e-9, 100),
    "smoothing": (0, 1),
    "singular_exponent": (0, 1),
    "batches": (1, 1000),
    "sample_size": (1, 10**12),
    "shared": (0, 1),
}

_FRACTIONAL = ("subsample", "learning_rate", "smoothing", "singular_exponent", "shared")
_OF_SOME = {name for algorithm in ALGORITHMS.values() for name in algorithm.settings}


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """An ensemble's settings. `None` stands for the algorithm's own default.

    Args:
        algorithm: What to train: "skipgram", "cbow", "fasttext", "glove" or "ppmi".
        engine: "native" or "gensim". By default, native where there is one.
        vary: What differs between runs: "seed", "order", "bootstrap" or "sample". For claims about
            language, use "bootstrap".
        dim: The vectors' dimensions.
        window: How many words on each side are a word's context.
        min_count: Leave out the words that occur less often than this.
        epochs: How many passes to make over the text, or "auto" to choose by the corpus's size.
        seed: Another seed gives an independent ensemble.
        negatives: How many negative samples each pair gets.
        subsample: Thin out the words that are a larger share of the text than this.
        learning_rate: The rate at the start. By default 0.025, and 0.05 for GloVe.
        smoothing: The exponent of the contexts' counts.
        singular_exponent: The exponent of PPMI's singular values.
        contexts: Skip-gram's contexts: "window", or "deps" or "deps+" for a parsed corpus.
        curriculum: Which sentences come first: as "given", the "shortest" or the "longest".
        batching: Train each batch alone ("basic"), or with all those before it ("cumulative").
        batches: How many batches the text is cut into. Each is trained for all epochs.
        sample_size: How many sentences each sample has. By default, as many as fit.
        shared: The share of a sample that all runs have.

    Example:
        >>> wordstab.Settings(algorithm="cbow", dim=300).name_for("speeches")
        'speeches-cbow-dim300'
    """

    algorithm: AlgorithmName = "skipgram"
    engine: Engine | None = None
    vary: Vary = "seed"
    dim: int = 100
    window: int = 5
    min_count: int = 5
    epochs: int | Literal["auto"] | None = None
    seed: int = 1
    negatives: int = 5
    subsample: float = 1e-3
    learning_rate: float | None = None
    smoothing: float = 0.75
    singular_exponent: float = 0.5
    contexts: Contexts = "window"
    curriculum: Curriculum = "given"
    batching: Batching = "basic"
    batches: int = 1
    sample_size: int | None = None
    shared: float = 0.0

    def __post_init__(self) -> None:
        self._check_values()
        self._check_combination()
        # 0 and 0.0 must be one setting, also as JSON.
        for name in _FRACTIONAL:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, float(value))

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def resolved_engine(self) -> str:
        return self.engine or next(iter(self.method.engines))

    @property
    def resolved_epochs(self) -> int:
        return self.epochs if isinstance(self.epochs, int) else self.method.epochs(self.dim)

    def fitted_to(self, tokens: float) -> "Settings":
        """With a number for `auto` epochs: twice as many for a quarter of the text."""
        if self.epochs != "auto":
            return self
        epochs = min(round(_AUTO_EPOCHS_A_MILLION * (1e6 / tokens) ** 0.5), _MOST_AUTO_EPOCHS)
        return replace(self, epochs=max(epochs, self.resolved_epochs))

    @property
    def resolved_learning_rate(self) -> float:
        return self.learning_rate or self.method.learning_rate

    @property
    def keeps_the_text(self) -> bool:
        """Whether every run gets the same sentences."""
        return self.vary in ("seed", "order") or self.shared == 1

    @property
    def relative_cost(self) -> float:
        """A rough cost for each token, by which a progress bar weighs unlike runs."""
        passes = self.resolved_epochs * (
            (self.batches + 1) / 2 if self.batching == "cumulative" else 1
        )
        slowdown = 5 if self.resolved_engine == "gensim" else 1
        return passes * (self.dim + 50) * self.window * self.method.cost * slowdown

    def name_for(self, corpus: str) -> str:
        """The corpus's name and the settings that are not defaults: "sotu-cbow-dim300"."""
        parts = [
            value if isinstance(value, str) else f"{name.replace('_', '')}{value:.12g}"
            for name, value in self.changes().items()
        ]
        return "-".join([corpus, *parts, *["epochsauto"] * (self.epochs == "auto")])

    def resolved(self) -> dict[str, Any]:
        """Every setting that the algorithm uses, with defaults filled in."""
        values = asdict(self) | {
            "engine": self.resolved_engine,
            "epochs": self.resolved_epochs,
            "learning_rate": self.resolved_learning_rate,
        }
        return {name: value for name, value in values.items() if name not in self._unused()}

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        defaults = asdict(Settings()) | (
            replace(self, engine=None, epochs=None, learning_rate=None)._open_defaults()
        )
        return {name: value for name, value in self.resolved().items() if value != defaults[name]}

    def _unused(self) -> list[str]:
        return sorted(_OF_SOME.difference(self.method.settings))

    def _open_defaults(self) -> dict[str, Any]:
        resolved = self.resolved()
        return {name: resolved.get(name) for name in ("engine", "epochs", "learning_rate")}

    def _check_values(self) -> None:
        for name, value in asdict(self).items():
            if value is None or (name, value) == ("epochs", "auto"):
                continue
            if name in _CHOICES and value not in _CHOICES[name]:
                choices = ", ".join(_CHOICES[name])
                raise InputError(f"{flag(name)} is {value!r}; choose one of {choices}.")
            kinds = int | float if name in _FRACTIONAL else int
            if name in _RANGES and not isinstance(value, kinds):
                raise InputError(
                    f"{flag(name)} is {value!r}; give a {'whole ' * (kinds is int)}number"
                    f"{', or auto' * (name == 'epochs')}."
                )
            if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
                low, high = _RANGES[name]
                raise InputError(f"{flag(name)} is {value}; give {low:,} to {high:,}.")

    def _check_combination(self) -> None:
        for name in self._unused():
            if getattr(self, name) != getattr(Settings, name):
                raise InputError(f"{self.algorithm} has no {flag(name)}; leave it out.")
        if self.resolved_engine not in self.method.engines:
            raise InputError(f"{self.algorithm} has no {self.engine} engine; leave out --engine.")
        if self.contexts != "window" and self.resolved_engine != "native":
            raise InputError(f"--contexts {self.contexts} needs --engine native.")
        if self.contexts != "window" and self.window != Settings.window:
            raise InputError(f"--contexts {self.contexts} has no --window; leave it out.")
        if self.vary != "sample" and (self.sample_size or self.shared):
            raise InputError("--sample-size and --shared need --vary sample.")
        if self.batching == "cumulative" and self.batches == 1:
            raise InputError("--batching cumulative needs --batches 2 or more.")
