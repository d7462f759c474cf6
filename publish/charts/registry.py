"""Every chart, by the name that `plot` and the pages know it by."""

from wordstab.publish.charts import (
    comparisons,
    encoders,
    ensembles,
    languages,
    models,
    studies,
    tasks,
    typology,
)

CHARTS = {
    name: chart
    for module in (ensembles, models, studies, comparisons, languages, typology, tasks, encoders)
    for name, chart in module.CHARTS.items()
}
