"""Every chart, by the name that `plot` and the pages know it by."""

from wordstab.publish.charts import comparisons, ensembles, languages, models, studies, typology

CHARTS = {
    name: chart
    for module in (ensembles, models, studies, comparisons, languages, typology)
    for name, chart in module.CHARTS.items()
}
