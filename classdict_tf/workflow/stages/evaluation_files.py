"""The names of an evaluation's files."""

EVALUATED, EXTRAS, WITHHELD = "evaluated.tsv", "extras.tsv", "withheld.npy"
TRANSLATIONS, PREDICTIONS = "translations.json", "predictions.json"
CONDITIONS = "conditions.json"
REPORT, PAGE, CHART = "report.json", "report.html", "chart.svg"
