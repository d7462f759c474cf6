"""What decides the vectors of a run."""

from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_type_hints

from wordstab.errors import InputError
from wordstab.options.algorithms import ALGORITHMS, Algorithm
from wordstab.options.annotations import Count, Range, Share, checked

if TYPE_CHECKING:
    AlgorithmName = str
else:
    AlgorithmName = Literal[tuple(ALGORITHMS)]
Engine = Literal["native", "gensim"]
Vary = Literal["seed", "order", "bootstrap", "sample"]
Vocabulary = Literal["corpus", "run"]
Contexts = Literal["window", "deps", "deps+"]
Curriculum = Literal["given", "shortest", "longest"]
Batching = Literal["basic", "cumulative"]

DEFAULT_RUNS, MAX_RUNS = 5, 1000
Runs = Annotated[int, Range(1, MAX_RUNS)]
_FEWEST_AUTO_TOKENS = 10_000  # a smaller text gets no more epochs than this one

_OF_SOME = {name for algorithm in ALGORITHMS.values() for name in algorithm.settings}


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """An ensemble's settings. `None` leaves the choice to wordstab.

    Args:
        algorithm: What to train: "skipgram", "cbow", "fasttext", "glove" or "ppmi".
        engine: "native" or "gensim". By default, native where there is one.
        vary: What differs between runs: "seed", "order", "bootstrap" or "sample". By default,
            "bootstrap", which resamples the documents.
        dim: The vectors' dimensions.
        window: How many words on each side are a word's context.
        min_count: Leave out the words that occur less often than this.
        epochs: How many passes to make over the text. By default "auto", which gives a small
            corpus more.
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
        vocabulary: Whether a bootstrap run has all words of the "corpus", or only those that are
            frequent enough in the "run" itself.

    Example:
        >>> wordstab.Settings(algorithm="cbow", dim=300).name_for("speeches")
        'speeches-cbow-dim300'
    """

    algorithm: AlgorithmName = "skipgram"
    engine: Engine | None = None
    vary: Vary | None = None
    dim: Annotated[int, Range(1, 4096)] = 100
    window: Annotated[int, Range(1, 1000)] = 5
    min_count: Annotated[int, Range(1, 10**9)] = 5
    epochs: Annotated[int, Range(1, 10_000)] | Literal["auto"] | None = None
    seed: Count = 1
    negatives: Annotated[int, Range(1, 100)] = 5
    subsample: Share = 1e-3
    learning_rate: Annotated[float, Range(1e-9, 100)] | None = None
    smoothing: Share = 0.75
    singular_exponent: Share = 0.5
    contexts: Contexts = "window"
    curriculum: Curriculum = "given"
    batching: Batching = "basic"
    batches: Annotated[int, Range(1, 1000)] = 1
    sample_size: Annotated[int, Range(1, 10**12)] | None = None
    shared: Share = 0.0
    vocabulary: Vocabulary = "corpus"

    def __post_init__(self) -> None:
        for each in fields(self):
            value = checked(each.name, getattr(self, each.name), each.type)
            if value is not None and each.name in _FRACTIONS:
                value = float(value)  # 0 and 0.0 must be one setting, also as JSON
            object.__setattr__(self, each.name, value)
        self._check_combination()

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def resolved_engine(self) -> str:
        return self.engine or next(iter(self.method.engines))

    @property
    def resolved_epochs(self) -> int:
        return self.epochs if isinstance(self.epochs, int) else self.method.epochs(self.dim)

    def with_defaults(self) -> "Settings":
        """With the choices that were left open: resampled documents, and epochs by their size."""
        epochs = (self.epochs or "auto") if "epochs" in self.method.settings else None
        return replace(self, vary=self.vary or "bootstrap", epochs=epochs)

    def suited_epochs(self, tokens: float) -> int:
        """Twice as many for an eighth of the text. docs/results/validation.md has why."""
        millions = max(tokens, _FEWEST_AUTO_TOKENS) / 1e6
        epochs: int = round(self.method.epochs_a_million / millions ** (1 / 3))
        return max(epochs, self.method.epochs(Settings.dim))

    def fitted_to(self, tokens: float) -> "Settings":
        """With a number for `auto` epochs."""
        return replace(self, epochs=self.suited_epochs(tokens)) if self.epochs == "auto" else self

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

    def name_for(self, corpus: str, *, in_full: bool = False) -> str:
        """The corpus's name and the settings that were changed: "sotu-cbow-dim300".

        Only a name `in_full` mentions `--vary seed` and the original program's number of epochs.
        """
        named = self.changes()
        if in_full:
            named |= {name: getattr(self, name) for name in ("vary", "epochs")}
        parts = [
            value if isinstance(value, str) else f"{name.replace('_', '')}{value:.12g}"
            for name in self.resolved()
            if (value := named.get(name)) not in (None, "auto")
        ]
        if self.epochs == "auto":
            parts.append("epochsauto")
        return "-".join([corpus, *parts])

    def resolved(self) -> dict[str, Any]:
        """Every setting that is used, with what is left open as in the original program."""
        values = asdict(self) | {
            "engine": self.resolved_engine,
            "vary": self.vary or "seed",
            "epochs": self.resolved_epochs,
            "learning_rate": self.resolved_learning_rate,
        }
        return {name: value for name, value in values.items() if name not in self._unused()}

    def changes(self) -> dict[str, Any]:
        """The settings that differ from those of the original program, such as word2vec."""
        left_open = Settings(algorithm=self.algorithm, dim=self.dim).resolved()
        original = left_open | {"algorithm": Settings.algorithm, "dim": Settings.dim}
        changed = {name: it for name, it in self.resolved().items() if it != original[name]}
        return changed | {"epochs": "auto"} if self.epochs == "auto" else changed

    def _unused(self) -> list[str]:
        unused = _OF_SOME.difference(self.method.settings)
        if self.vary not in (None, "bootstrap"):
            unused.add("vocabulary")
        return sorted(unused)

    def _check_combination(self) -> None:
        for name in self._unused():
            if getattr(self, name) != getattr(Settings, name):
                owner = f"--vary {self.vary}" if name == "vocabulary" else self.algorithm
                raise InputError(f"{owner} has no {flag(name)}; leave it out.")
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


_FRACTIONS = [
    name for name, kind in get_type_hints(Settings).items() if kind in (float, float | None)
]
