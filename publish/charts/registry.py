"""Every chart, by the name that `plot` and the pages know it by."""

from wordstab.publish.charts import ensembles, studies

CHARTS = ensembles.CHARTS | studies.CHARTS
