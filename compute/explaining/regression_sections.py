"""How the two regressions of stability are described: on words, and on pairs of ensembles."""

from wordstab.db import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Grid, Hint
from wordstab.showing.columns import Column, grid, number, text
from wordstab.showing.messages import counted
from wordstab.showing.sections import Section, Stored, own

_WEIGHTS_SHOWN = 10
_IMPORTANCE = number("R² lost without", "r2_loss"), number("R² alone", "r2_alone")


def describe_words(found: Row, asked: Row) -> Blocks:
    features = found["features"]
    yield sentences.of_model(found, is_adjusted=True)
    words = counted(found["words"], "word")
    yield f"That is on {words} of {found['ensemble']} at k = {found['k']}, a model for each run."
    if found["adjusted_r2"] is not None:
        yield f"The model loses most without {features[0]['feature']}."
        yield grid(
            "An effect is the change in stability from a feature's low values to its high ones.",
            features,
            *(text("feature"), *_IMPORTANCE, number("VIF", "vif", format=".1f")),
            Column("effect alone", lambda row: _effect(row, "_alone"), is_number=False),
            Column("others held equal", lambda row: _effect(row, ""), is_number=False),
        )
        if tangled := ", ".join(row["feature"] for row in features if row["is_tangled"]):
            yield f"Other features stand in for {tangled}, so only the effect alone is given."
        if asked.get("in_full"):
            yield _weights(found["weights"][: asked["top"]])
    yield Caveats(found["caveats"])


def describe_pairs(found: Row, asked: Row) -> Blocks:
    groups, top = found["groups"], asked.get("top", _WEIGHTS_SHOWN)
    yield sentences.of_model(found, is_adjusted=False)
    yield (
        f"That is on {found['rows']:,} rows from {found['ensembles']} ensembles of "
        f"{found['study']} at k = {found['k']}."
    )
    if found["r2"] is not None:
        yield f"The model loses most without {groups[0]['feature_group']}."
        columns = text("features", "feature_group"), *_IMPORTANCE
        yield grid("What each group of features explains.", groups, *columns)
        yield _weights(found["weights"][:top])
        if rest := found["weights"][top:]:
            yield Hint(f"and {len(rest)} more (--csv lists all)")
    yield Caveats(found["caveats"])


def _effect(row: Row, kind: str) -> str | None:
    if row["is_tangled"] and not kind:
        return "cannot be told"
    if row[f"most_stable{kind}"] is not None:
        return f"{row[f'most_stable{kind}']} highest, {row[f'least_stable{kind}']} lowest"
    effect = row[f"effect{kind}"]
    return None if effect is None else f"{100 * effect:+z.0f} points"


def _weights(rows: list[Row]) -> Grid:
    return grid(
        "The heaviest weights, in stability for each unit of a feature.",
        rows,
        *(text("feature"), number("weight", format="z.3g")),
        number("standard error", "std_error", format=".3g"),
        number("for a standard deviation", "standardized_weight"),
    )


def _read_words(stored: Stored) -> Row:
    told = stored.rows("feature_weights", "feature", is_tangled=False)
    told.sort(key=lambda row: -abs(row["standardized_weight"] or 0))
    return {"features": stored.rows("explain/word_importance"), "weights": told}


def _read_pairs(stored: Stored) -> Row:
    [fit] = stored.rows("regression_fits")
    return fit | {
        "rows": fit["observations"],
        "ensembles": len(stored.rows("study_ensembles")),
        "groups": stored.rows("explain/pair_importance"),
        "weights": stored.rows("explain/pair_weights"),
    }


WORDS = Section(
    title="What explains stability in {ensemble}",
    method="The regression of stability on the features of words follows @pierrejean2020.",
    subject=lambda it: own("ensemble", subject="ensemble")(it) | {"analysis": "words"},
    summary="word_models",
    read=_read_words,
    describe=describe_words,
    charts=["weights", "ablation", "effects"],
)

PAIRS = Section(
    title="What explains overlap in {study}",
    method="The ridge regression over pairs of ensembles follows @burdick2020.",
    subject=lambda it: own("study", subject="study")(it) | {"analysis": "pairs"},
    summary="feature_importance",  # for its k
    read=_read_pairs,
    describe=describe_pairs,
    charts=["pair-weights", "pair-ablation"],
)
