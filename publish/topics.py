"""How the site groups the relations, and which command fills each."""

from fnmatch import fnmatchcase

# A heading, the command, and the relations' names. The first match counts.
_TOPICS = (
    (
        "Words and their neighbours",
        "wordstab train CORPUS",
        "stabilities neighbor_lists neighbors consensus_neighbors extreme_words word_features",
    ),
    ("What was trained", "wordstab train CORPUS", "corpora documents ensembles runs"),
    (
        "Summaries of an ensemble",
        "wordstab train CORPUS",
        "ensemble_stability stability_histogram stability_heat_map stability_percentiles "
        "stability_by_frequency stability_by_pos",
    ),
    (
        "Studies",
        "wordstab train CORPUS... --study NAME",
        "studies study_ensembles ensemble_pairs stability_by_algorithm stability_by_domain "
        "stability_by_setting",
    ),
    ("Models of stability", "wordstab analyze words ENSEMBLE", "regression_*"),
)
_OTHERS = ("More", None)


def topics() -> list[str]:
    return list(dict.fromkeys([*(heading for heading, _, _ in _TOPICS), _OTHERS[0]]))


def topic_of(relation: str) -> tuple[str, str | None]:
    """The relation's heading, and the command that fills it."""
    for heading, command, patterns in _TOPICS:
        if any(fnmatchcase(relation, pattern) for pattern in patterns.split()):
            return heading, command
    return _OTHERS
