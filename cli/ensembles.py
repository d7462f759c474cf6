"""Commands that make ensembles."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app, ingest
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import (
    DEFAULT_DB,
    AllowPickle,
    Approximate,
    Db,
    Depth,
    Encodings,
    IdColumns,
    IdFiles,
    Jobs,
    JoinStudy,
    Ks,
    Replace,
    Scheduler,
    VectorColumns,
    VectorFormats,
    VectorTypes,
)
from wordstab.cli.output import (
    counted,
    percent,
    print_table,
    say,
    say_of_training,
    suggest,
)
from wordstab.options.settings import (
    AlgorithmName,
    Batching,
    Contexts,
    Curriculum,
    Engine,
    Vary,
    Vocabulary,
)

if TYPE_CHECKING:
    from wordstab.db.reports import EnsembleSummary
    from wordstab.options.reading import VectorFormat, VectorType

_COLUMNS = ("ensemble", "corpus", "vary", "runs", "k", "words", "mean_stability")


@app.command()
@with_formats
def train(
    corpora: Annotated[list[str], Argument(help="Corpus names, or a quoted glob such as 'eng-*'.")],
    name: Annotated[
        str | None, Option(help="Default: the corpus's name, with any settings that you change.")
    ] = None,
    algorithm: Annotated[AlgorithmName | None, Option(help="What to train.")] = None,
    engine: Annotated[Engine | None, Option(help="Default: native, where there is one.")] = None,
    runs: Annotated[int | None, Option(help="Default: 5. Raise it later to add more.")] = None,
    vary: Annotated[
        Vary | None, Option(help="What differs between runs. Default: bootstrap.")
    ] = None,
    dim: Annotated[int | None, Option(help="Dimensions.")] = None,
    window: Annotated[int | None, Option(help="Context words on each side.")] = None,
    min_count: Annotated[int | None, Option(help="Leave out rarer words.")] = None,
    epochs: Annotated[
        str | None,
        Option(
            metavar="N|auto",
            help="Default: auto, which gives a small corpus more.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(help="Another seed gives an independent ensemble.")] = None,
    negatives: Annotated[int | None, Option(help="Negative samples for each pair.")] = None,
    subsample: Annotated[
        float | None, Option(help="Thin out words that are a larger share of the text than this.")
    ] = None,
    learning_rate: Annotated[float | None, Option(help="Default: 0.025; for glove 0.05.")] = None,
    smoothing: Annotated[float | None, Option(help="Exponent of the contexts' counts.")] = None,
    singular_exponent: Annotated[
        float | None, Option(help="Exponent of ppmi's singular values.")
    ] = None,
    contexts: Annotated[
        Contexts | None, Option(help="Skip-gram's contexts. deps and deps+ need CoNLL-U.")
    ] = None,
    curriculum: Annotated[Curriculum | None, Option(help="Which sentences come first.")] = None,
    batching: Annotated[
        Batching | None, Option(help="Train each batch alone, or with all those before it.")
    ] = None,
    batches: Annotated[int | None, Option(help="Batches, each trained for all epochs.")] = None,
    sample_size: Annotated[
        int | None, Option(help="Sentences in each sample. Default: as many as fit.")
    ] = None,
    shared: Annotated[float | None, Option(help="Share of a sample that all runs have.")] = None,
    vocabulary: Annotated[
        Vocabulary | None, Option(help="Whose frequent words a bootstrap run has.")
    ] = None,
    k: Ks = None,
    depth: Depth = None,
    approximate: Approximate = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    study: JoinStudy = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Train ensembles, and measure every word's stability.

    \b
    Example:
      wordstab train speeches --dim 50 --runs 3
    """
    summaries = wordstab.train(
        corpora,
        name=name,
        algorithm=algorithm,
        engine=engine,
        runs=runs,
        vary=vary,
        dim=dim,
        window=window,
        min_count=min_count,
        epochs=int(epochs) if epochs and epochs.lstrip("+-").isdecimal() else epochs,
        seed=seed,
        negatives=negatives,
        subsample=subsample,
        learning_rate=learning_rate,
        smoothing=smoothing,
        singular_exponent=singular_exponent,
        contexts=contexts,
        curriculum=curriculum,
        batching=batching,
        batches=batches,
        sample_size=sample_size,
        shared=shared,
        vocabulary=vocabulary,
        k=k,
        depth=depth,
        approximate=approximate,
        jobs=jobs,
        scheduler=scheduler,
        study=study,
        replace=replace,
        db=db,
    )
    rows = [asdict(summary) for summary in summaries]
    if printer.prints_data(rows, columns=_COLUMNS):
        return
    if len(summaries) == 1:
        report_ensemble(summaries[0], db)
    else:
        print_table(rows, _COLUMNS)
        for summary in (each for each in summaries if each.caveat):
            say(f"{summary.ensemble}: {summary.caveat}")
        say_of_training(summaries[0].vary, None)
        suggest(db, "serve")


@ingest.command()
def vectors(
    name: Annotated[str, Argument(help="A name for the new ensemble.")],
    files: Annotated[
        list[Path], Argument(help="Vector files, or folders of Parquet: one for each run.")
    ],
    format: VectorFormats = None,
    corpus: Annotated[
        str | None, Option(help="The stored corpus that they were trained on, for word features.")
    ] = None,
    ids: IdFiles = None,
    id_column: IdColumns = None,
    vector_column: VectorColumns = None,
    dtype: VectorTypes = None,
    encoding: Encodings = None,
    allow_pickle: AllowPickle = False,
    k: Ks = None,
    depth: Depth = None,
    approximate: Approximate = False,
    study: JoinStudy = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Make an ensemble of your own vectors.

    \b
    Example:
      wordstab ingest vectors mine run1.vec run2.vec run3.vec
    """
    report_ensemble(
        wordstab.ingest_vectors(
            name,
            files,
            format=cast("list[VectorFormat]", format),
            corpus=corpus,
            ids=ids,
            id_column=id_column,
            vector_column=vector_column,
            dtype=cast("list[VectorType]", dtype),
            encoding=encoding,
            allow_pickle=allow_pickle,
            k=k,
            depth=depth,
            approximate=approximate,
            study=study,
            replace=replace,
            db=db,
        ),
        db,
    )


def report_ensemble(summary: "EnsembleSummary", db: Path) -> None:
    opening = f"{summary.ensemble}: {counted(summary.runs, 'run')}"
    if summary.words is None or summary.mean_stability is None:
        reason = "Stability needs two runs" if summary.runs < 2 else "No word is in every run"
        say(f"{opening}. {reason}, so only neighbours are stored.")
        return
    say(f"{opening}, {counted(summary.words, 'word')} scored.")
    if summary.vary == "bootstrap":
        length = f" for {counted(summary.epochs, 'epoch')}" if summary.epochs else ""
        say(f"Each run read its own resample of the documents{length}; --vary seed keeps one text.")
    low, high = summary.stability_low, summary.stability_high
    interval = "" if low is None else f" (95% interval {low:.1%} to {high:.1%})"
    say(
        f"Mean stability {percent(summary.mean_stability)}{interval}: two runs share "
        f"{summary.mean_stability * summary.k:.1f} of a word's {summary.k} nearest neighbours."
    )
    among = " frequent words" if summary.corpus else " words"
    say(f"Most stable{among}:  {', '.join(summary.most_stable)}")
    say(f"Least stable{among}: {', '.join(summary.least_stable)}")
    say_of_training(summary.vary, summary.caveat)
    example = next((word for word in summary.most_stable if word[0].isalpha()), None)
    suggest(db, *(["word", summary.ensemble, example] if example else ["serve"]))
