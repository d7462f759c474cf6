"""Every chart, by the name that `plot` and the pages know it by."""

from wordstab.publish.charts import (
    claims,
    comparisons,
    contrasts,
    encoders,
    ensembles,
    languages,
    models,
    quality,
    releases,
    studies,
    tasks,
    typology,
    words,
)

_MODULES = (
    words,
    ensembles,
    models,
    studies,
    comparisons,
    contrasts,
    claims,
    languages,
    typology,
    tasks,
    quality,
    encoders,
    releases,
)
CHARTS = {name: chart for module in _MODULES for name, chart in module.CHARTS.items()}
