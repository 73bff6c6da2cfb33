from datascape.stats.ranking import FEW_DATASETS  # noqa: F401
