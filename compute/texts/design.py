"""What is compared with what, checked before any work, with all that a reader should be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from wordstab.arrays import EncodedCorpus, Mask, Offsets
from wordstab.compute.texts.choosing import sampled_column, time_to_hold
from wordstab.compute.texts.columns import Column, Metadata
from wordstab.compute.texts.confounds import confounds
from wordstab.compute.texts.division import Division, into_groups
from wordstab.compute.texts.statistics.layout import Layout, combined, first_of_each
from wordstab.errors import InputError
from wordstab.showing.messages import counted, first_few, named
from wordstab.showing.significance import LEVEL
from wordstab.values.columns import column_name

NONE = "none"  # as the cluster or among the columns to hold fixed: choose none
WHOLE = "(all)"  # stands for a column where nothing is compared
MAX_GROUPS, _MAX_PATHS = 300, 12
_FEW_ARRANGEMENTS = 1000
_SPLITTING = "If a file holds many texts, ingest it so that each is a document (see --format)."


class UntestableError(InputError):
    """The question is sound, but there is too little text to test any word."""


@dataclass(frozen=True, kw_only=True)
class Design:
    by: str
    within: Sequence[str]  # without `time`
    time: str | None
    cluster: str | None
    per: Column | None
    division: Division
    layout: Layout
    choices: Sequence[str]  # what the user did not ask for, and how to undo it
    warnings: list[str]

    @property
    def documents(self) -> int:
        return int(self.layout.is_compared.sum())

    @property
    def clusters(self) -> int:
        return len(np.unique(self.layout.clusters[self.layout.is_compared]))

    def untestable(self, cause: str) -> UntestableError:
        return _untestable(cause, self.choices)

    def sentence(self, owner: str, measured: str) -> str:
        labels, question = self.division.labels, self.division.question
        if question == "time":
            asked = f"followed by {self.by} over {len(labels)} periods"
        elif question == "trend":
            asked = f"tested for a trend along {self.by}"
        elif len(labels) == 2:
            asked = f"compared between {self.by} {labels[0]} and {labels[1]}"
        else:
            asked = f"compared among {len(labels)} groups by {self.by} ({first_few(labels)})"
        opening = f"In {self.documents:,} documents of {owner}, {measured} were {asked}."
        held = [f"the same {name.replace(':', ' in steps of ')}" for name in self.within]
        same = " and ".join([*held, *([f"about the same {self.time}"] if self.time else [])])
        fixed = f" Only documents of {same} were compared." if same else ""
        chance = "shuffling whole documents"
        if self.layout.is_inside:
            fixed += f" Each {self.cluster} was compared with itself."
            chance = f"reversing the differences of all {self.clusters:,} at random"
        elif self.cluster:
            fixed += f" Each {self.cluster} counts as one witness."
            chance = f"shuffling these {self.clusters:,}"
        return f"{opening}{fixed} Chance was measured by {chance}."


def design_of(
    metadata: Metadata,
    corpus: EncodedCorpus,
    by: Column,
    division: Division,
    within: Sequence[str],
    cluster: str | None,
    per: str | None,
) -> Design:
    """The safe one, as far as the user named none. Refuses one that could detect nothing."""
    names = [name for name in within if column_name(name) != NONE]
    held = [metadata.column(name, "--within") for name in names]
    paths = metadata.column(per, "--per") if per else None
    is_named = cluster and column_name(cluster) != NONE
    sampled = metadata.column(cluster, "--cluster") if cluster and is_named else None
    is_excluded = False if by.is_excluded is None else by.is_excluded
    warnings, levels = _missing(by, (by.codes < 0) & np.logical_not(is_excluded)), division.levels
    for column in filter(None, [*held, paths, sampled]):
        warnings += _missing(column, (levels >= 0) & (column.codes < 0))
        levels = np.where(column.codes < 0, -1, levels)
    if paths and not 2 <= len(np.unique(paths.codes[levels >= 0])) <= _MAX_PATHS:
        raise InputError(
            f"--per {paths.name} must make 2 to {_MAX_PATHS} groups; choose some with --where."
        )
    held += filter(None, [paths])
    division, choices = _comparable(by, replace(division, levels=levels), None, warnings, ()), []

    used = {by.name, *(it.name.partition(":")[0] for it in filter(None, [*held, sampled]))}
    columns = metadata.columns()
    time = time_to_hold(by, division, columns) if len(names) == len(within) else None
    if time := time if time and time.name not in used else None:
        used.add(time.name)
        choices.append(
            f"Holding {time.name} fixed, since the groups overlap in time; "
            "--within none undoes that."
        )
    unused = [column for column in columns if column.name not in used]
    if cluster is None and (sampled := sampled_column(corpus, by, division, unused, columns)):
        choices.append(
            f"Taking each {sampled.name} as one witness, since documents with the same "
            f"{sampled.name} resemble each other; --cluster none undoes that."
        )
    if sampled:
        division = _comparable(by, division, sampled, warnings, choices)

    strata = [column.codes + 1 for column in held]
    strata += [(time.codes < 0).astype(np.int64)] if time else []
    layout = Layout.of(
        *(division.question, division.values, division.levels),
        strata=combined(*strata) if strata else None,
        clusters=sampled.with_own_for_missing if sampled else None,
        times=time.codes if time else None,
    )
    design = Design(
        by=by.name,
        within=[column.name for column in held],
        time=time.name if time else None,
        cluster=sampled.name if sampled else None,
        per=paths,
        division=division,
        layout=layout,
        choices=choices,
        warnings=warnings,
    )
    if by.name != WHOLE:
        warnings += _uncompared(design) + _few_arrangements(design)
    warnings += confounds(by, layout, [it for it in unused if it.name != design.cluster])
    return design


def _untestable(cause: str, choices: Sequence[str]) -> UntestableError:
    return UntestableError(" ".join([f"This design cannot detect anything: {cause}", *choices]))


def _comparable(
    by: Column,
    division: Division,
    sampled: Column | None,
    warnings: list[str],
    choices: Sequence[str],
) -> Division:
    if by.name == WHOLE:
        return division
    if division.question == "groups":
        division = _without_lone_groups(by, division, sampled, warnings, choices)
    if len(np.unique(division.levels[division.levels >= 0])) < 2:
        cause = f"The documents that are left all have one {by.name}; there is nothing to compare."
        raise InputError(" ".join([cause, *warnings]))
    return division


def _missing(column: Column, lacks: Mask) -> list[str]:
    if not lacks.any():
        return []
    return [f"Left out {counted(int(lacks.sum()), 'document')} with no {column.name}."]


def _without_lone_groups(
    by: Column,
    division: Division,
    sampled: Column | None,
    warnings: list[str],
    choices: Sequence[str],
) -> Division:
    """One document or cluster cannot show how much its group varies."""
    levels, labels = division.levels, division.labels
    if len(labels) < 2:
        raise InputError(
            f"There is only one group, {by.name} {named(labels)}, so there is nothing to compare; "
            "give --by a column with two values or more, or --groups two of them."
        )
    units = sampled.with_own_for_missing if sampled else np.arange(len(levels))
    firsts = first_of_each(combined(levels + 1, units + 1))
    is_kept = np.bincount(levels[firsts] + 1, minlength=len(labels) + 1)[1:] >= 2
    lone = [label for label, kept in zip(labels, is_kept, strict=True) if not kept]
    unit = sampled.name if sampled else "document"
    cause = f"{by.name} {named(lone)} {'has' if len(lone) == 1 else 'each have'} just one {unit}"
    if not sampled and len(lone) > max(_MAX_PATHS, (levels >= 0).sum() / 2):
        raise InputError(
            f"{by.name!r} has {len(labels):,} values, and most documents have one of their own; "
            "give --by a column that makes groups, or choose some with --groups."
        )
    if is_kept.sum() < 2:
        remedy = f"It takes several clusters by {unit} a group." if sampled else _SPLITTING
        raise _untestable(
            f"{cause}, or none, so a trait of the group cannot be told from one of that {unit}. "
            + remedy,
            choices,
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
    return into_groups(renumbered, list(compress(labels, is_kept)), starts, division.scale)


def _uncompared(design: Design) -> list[str]:
    layout = design.layout
    fixed = [*design.within, str(design.cluster)] if layout.is_inside else design.within
    same = " and ".join(fixed).replace(":", " in steps of ")
    if not design.documents:
        raise design.untestable(
            f"documents with the same {same} never differ in {design.by}, so no two can be "
            "compared. Give a coarser --within, such as year:10, or leave it out."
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
        raise design.untestable(f"{cause}, so no p could fall below {LEVEL}. {remedy}")
    if ways < _FEW_ARRANGEMENTS:
        return [f"The {cause}, so even a large difference may go undetected."]
    return []
