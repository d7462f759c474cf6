"""What is compared with what, checked before any work, with all that a reader should be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordstab.arrays import Mask, Offsets
from wordstab.compute.texts.columns import Column, Metadata
from wordstab.compute.texts.division import Division, into_groups
from wordstab.compute.texts.hazards import hazards
from wordstab.compute.texts.statistics.layout import Layout, combined
from wordstab.errors import InputError
from wordstab.showing.messages import counted, first_few, named
from wordstab.showing.significance import LEVEL

MAX_GROUPS = 300
_FEW_ARRANGEMENTS = 1000
_SPLITTING = "If a file holds many texts, ingest it so that each is a document (see --format)."


class UntestableError(InputError):
    """The question is sound, but there is too little text to test any word."""


@dataclass(frozen=True)
class Design:
    by: str
    within: Sequence[str]
    cluster: str | None
    division: Division
    layout: Layout
    warnings: Sequence[str]

    @property
    def documents(self) -> int:
        return int(self.layout.is_compared.sum())

    @property
    def clusters(self) -> int:
        return len(np.unique(self.layout.clusters[self.layout.is_compared]))

    @property
    def shuffling(self) -> str:
        held = " and ".join(self.within)
        same = f" with the same {held}" if held else ""
        if self.layout.is_inside:
            return (
                f"each {self.cluster} was compared with itself{same}, and chance was measured by "
                f"reversing the differences of whole clusters ({self.clusters:,} of them)"
            )
        units = f"clusters by {self.cluster} ({self.clusters:,})" if self.cluster else "documents"
        compared = f"only documents{same} were compared, and " if held else ""
        return f"{compared}chance was measured by shuffling whole {units}"

    def sentence(self, owner: str) -> str:
        labels, question = self.division.labels, self.division.question
        if question == "time":
            asked = f"followed by {self.by} over {len(labels)} periods"
        elif question == "trend":
            asked = f"tested for a trend along {self.by}"
        elif len(labels) == 2:
            asked = f"compared between {self.by} {labels[0]} and {labels[1]}"
        else:
            asked = f"compared among {len(labels)} groups by {self.by} ({first_few(labels)})"
        return (
            f"In {self.documents:,} documents of {owner}, each word's contexts were {asked}; "
            f"{self.shuffling}."
        )


def design_of(
    metadata: Metadata, by: Column, division: Division, within: Sequence[str], cluster: str | None
) -> Design:
    """Refuses one that could detect nothing."""
    held = [metadata.column(name, "--within") for name in within]
    sampled = metadata.column(cluster, "--cluster") if cluster else None
    warnings = _missing(by, by.codes < 0)
    levels = division.levels
    for column in (*held, *filter(None, [sampled])):
        warnings += _missing(column, (levels >= 0) & (column.codes < 0))
        levels = np.where(column.codes < 0, -1, levels)
    strata = combined(*(column.codes + 1 for column in held)) if held else None
    clusters = sampled.codes + 1 if sampled else None
    division = replace(division, levels=levels)
    if division.question == "groups":
        division = _without_lone_groups(by, division, sampled, warnings)
    if len(np.unique(division.levels[division.levels >= 0])) < 2:
        cause = f"The documents that are left all have one {by.name}; there is nothing to compare."
        raise InputError(" ".join([cause, *warnings]))
    layout = Layout.of(division.question, division.values, division.levels, strata, clusters)
    names = [column.name for column in held]
    design = Design(
        by=by.name,
        within=names,
        cluster=sampled.name if sampled else None,
        division=division,
        layout=layout,
        warnings=warnings,
    )
    warnings += _uncompared(design) + _few_arrangements(design)
    ignored = [it for it in metadata.columns() if it.name not in (by.name, *names, design.cluster)]
    warnings += hazards(by, layout, ignored, design.cluster is not None, names)
    return design


def _missing(column: Column, lacks: Mask) -> list[str]:
    if not lacks.any():
        return []
    return [f"Left out {counted(int(lacks.sum()), 'document')} with no {column.name}."]


def _without_lone_groups(
    by: Column, division: Division, sampled: Column | None, warnings: list[str]
) -> Division:
    """One document or cluster cannot show how much its group varies."""
    levels, labels = division.levels, division.labels
    if len(labels) < 2:
        raise InputError(
            f"There is only one group, {by.name} {named(labels)}, so there is nothing to compare; "
            "give --by a column with two values or more, or --groups two of them."
        )
    units = sampled.codes if sampled else np.arange(len(levels))
    _, firsts = np.unique(combined(levels + 1, units + 1), return_index=True)
    is_kept = np.bincount(levels[firsts] + 1, minlength=len(labels) + 1)[1:] >= 2
    lone = [label for label, kept in zip(labels, is_kept, strict=True) if not kept]
    unit = sampled.name if sampled else "document"
    cause = f"{by.name} {named(lone)} {'has' if len(lone) == 1 else 'each have'} just one {unit}"
    if is_kept.sum() < 2:
        raise UntestableError(
            f"This design cannot detect anything: {cause}, or none, so a trait of the group cannot "
            f"be told from one of that {unit}. "
            + (f"It takes several clusters by {unit} a group." if sampled else _SPLITTING)
        )
    if is_kept.sum() > MAX_GROUPS:
        raise InputError(
            f"{by.name!r} makes {is_kept.sum():,} groups; choose up to {MAX_GROUPS} with --groups."
        )
    renumbered: Offsets = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1)[levels]
    if lone:
        dropped = int((renumbered < 0).sum() - (levels < 0).sum())
        warnings.append(f"Left out {counted(dropped, 'document')}, since {cause}.")
    starts = None if division.starts is None else division.starts[is_kept]
    return into_groups(renumbered, [it for it in labels if it not in lone], starts, division.scale)


def _uncompared(design: Design) -> list[str]:
    layout = design.layout
    fixed = [*design.within, str(design.cluster)] if layout.is_inside else design.within
    same = " and ".join(fixed)
    if not design.documents:
        raise InputError(
            f"This design cannot detect anything: documents with the same {same} never differ in "
            f"{design.by}, so no two can be compared. Give a coarser --within, such as year:10, "
            "or leave it out."
        )
    if alone := int((layout.levels >= 0).sum()) - design.documents:
        return [
            f"Left out {counted(alone, 'document')} for which no other with the same {same} "
            f"differs in {design.by}."
        ]
    return []


def _few_arrangements(design: Design) -> list[str]:
    ways, layout = design.layout.arrangements(), design.layout
    units = counted(design.clusters, "cluster" if design.cluster else "document")
    if design.cluster:
        units += f" by {design.cluster}"
    cause = f"{units} can be shuffled in only {counted(int(ways), 'way')}"
    if ways * LEVEL <= 1:
        remedy = (
            f"For a claim about these alone, give --within {design.cluster} instead of --cluster."
            if layout.is_inside
            else f"It takes more clusters by {design.cluster}."
            if design.cluster
            else _SPLITTING
        )
        raise UntestableError(
            f"This design cannot detect anything: {cause}, so no p could fall below {LEVEL}. "
            + remedy
        )
    if ways < _FEW_ARRANGEMENTS:
        return [f"The {cause}, so even a large difference may go undetected."]
    return []
