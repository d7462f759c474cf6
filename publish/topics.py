"""How the site groups the relations, and which command fills each."""

from fnmatch import fnmatchcase

# A heading, the command, and the relations' names. The first match counts.
_TOPICS = (
    (
        "Words and their neighbours",
        "wordstab train CORPUS",
        "stabilities neighbor_lists neighbors consensus_neighbors extreme_words word_features "
        "run_word_features",
    ),
    ("Words and their neighbours", "wordstab publish DIR --examples", "example_sentences"),
    ("What was trained", "wordstab ingest corpus NAME PATH", "corpora"),
    ("What was trained", "wordstab publish DIR --documents", "documents document_*"),
    ("What was trained", "wordstab train CORPUS", "ensembles runs"),
    (
        "Summaries of an ensemble",
        "wordstab train CORPUS",
        "ensemble_stability stability_histogram stability_heat_map stability_percentiles "
        "stability_by_frequency stability_by_pos stability_by_position feature_correlations",
    ),
    (
        "Studies",
        "wordstab train CORPUS... --study NAME",
        "studies study_ensembles ensemble_pairs stability_by_algorithm stability_by_corpus "
        "stability_by_setting",
    ),
    ("Studies", "wordstab analyze settings STUDY", "setting_*"),
    ("Who differs, and since when", "wordstab publish DIR --examples", "*_sentences"),
    ("Who differs, and since when", "wordstab contrast CORPUS --by COLUMN", "contrast*"),
    ("Who differs, and since when", "wordstab timeline CORPUS --by COLUMN", "timeline*"),
    ("Comparisons", "wordstab compare A B", "comparison*"),
    ("Claims", "wordstab axis ENSEMBLE NEGATIVE POSITIVE", "axes axis_* claim_words caveats"),
    ("Claims", "wordstab similarity ENSEMBLE WORD OTHER", "similarities"),
    ("Claims", "wordstab association ENSEMBLE X Y A B", "associations"),
    ("Comparisons", "wordstab spaces ENSEMBLE", "space_measures"),
    ("Comparisons", "wordstab check A B --min-overlap 0.5 --series NAME", "checks check_measures"),
    (
        "What explains stability",
        "wordstab analyze words ENSEMBLE",
        "regression_* feature_importance feature_weights model_ablations partial_effects "
        "word_models word_residuals",
    ),
    (
        "What explains stability",
        "wordstab analyze zones ENSEMBLE",
        "stable_zones zone_* neighborhood_stability",
    ),
    ("What explains stability", "wordstab analyze k ENSEMBLE", "k_correlations stability_by_k*"),
    (
        "What explains stability",
        "wordstab ingest lexicon PATH",
        "lexicons custom_word_features",
    ),
    ("What explains stability", "wordstab analyze concreteness ENSEMBLE", "*concreteness*"),
    (
        "Languages",
        "wordstab train CORPUS... --study NAME",
        "language_stability language_histogram language_features translation_*",
    ),
    (
        "Languages",
        "wordstab ingest wals PATH",
        "wals_* corpus_languages language_design* stability_by_wals_value",
    ),
    ("Languages", "wordstab analyze languages STUDY", "language_*"),
    (
        "Downstream tasks",
        "wordstab evaluate ENSEMBLE",
        "benchmarks task_scores quality_* word_pair_errors similarity_error_* tagging_error*",
    ),
    ("Contextual encoders", "wordstab ingest paraphrases NAME PATH", "paraphrase_sets"),
    ("Contextual encoders", "wordstab publish DIR --examples", "phrase_cosines word_cosines"),
    (
        "Contextual encoders",
        "wordstab analyze paraphrases SET MODEL",
        "encodings paraphrase_* phrase_cosine* word_cosine* intra_sentence_similarity",
    ),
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
