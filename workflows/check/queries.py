"""Real queries, of which each side has its own vectors."""

from collections.abc import Sequence
from contextlib import ExitStack

from wordstab.compute.comparing.check.overlap import are_turned
from wordstab.errors import InputError
from wordstab.ingest.vectors.misreading import are_row_numbers
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.reading import VectorSource
from wordstab.workflows.check.criteria import Criteria
from wordstab.workflows.check.pairing import Pairing, pair
from wordstab.workflows.check.sides import read_side, refuse_other_ids

_ITEMS_COMPARED = 500


def pair_queries(
    sources: Sequence[VectorSource],
    options: Sequence[VectorOptions],
    items: Pairing,
    criteria: Criteria,
    scratch: ExitStack,
) -> Pairing:
    """`sources` has one source for both sides, or one for each."""
    if len(sources) not in (1, 2):
        raise InputError(f"--queries is given {len(sources)} times; give A's, and then B's.")
    given = [read_side(each, own, scratch) for each, own in zip(sources, options, strict=False)]
    a, b = given[0], given[-1]
    refuse_other_ids(a, b, options)
    for queries, catalog in ((a, items.a.side), (b, items.b.side)):
        if catalog.run_count > 1:
            raise InputError(
                f"Each run of {catalog.name} has axes of its own, which no --queries fit; "
                "check one run, as `wordstab vectors --run` writes it."
            )
        own, wanted = queries.first_run().shape[1], catalog.first_run().shape[1]
        if own != wanted:
            raise InputError(
                f"{queries.name} has {own} dimensions, and {catalog.name} has {wanted}; "
                "give --queries twice: A's vectors of them, and then B's."
            )
    if len(given) == 1:
        _refuse_turned(items)
    paired = pair(a, b, criteria)
    are_numbered = not (a.id_column or b.id_column) and are_row_numbers(a.words)
    if not len(paired.firsts) or (are_numbered and a.words[-1] != b.words[-1]):
        raise InputError(
            f"{a.name} and {b.name} do not hold the same queries; give the queries the same ids, "
            "or the same rows."
        )
    return paired


def _refuse_turned(items: Pairing) -> None:
    chosen = items.distinct[:_ITEMS_COMPARED]
    a, b = (half.side.first_run()[half.rows[chosen]] for half in (items.a, items.b))
    if len(chosen) > 2 and are_turned(a, b):
        raise InputError(
            f"{items.a.side.name} and {items.b.side.name} have other axes, so one set of query "
            "vectors cannot fit both; give --queries twice: A's vectors of them, and then B's."
        )
