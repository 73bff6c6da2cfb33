"""How tests and their p-values are printed, in reports and figures alike."""

TITLES = {
    "friedman": "Friedman",
    "iman_davenport": "Iman-Davenport",
    "anova": "Repeated-measures ANOVA",
    "anova_greenhouse_geisser": "ANOVA, Greenhouse-Geisser",
    "paired_t": "Paired t",
    "wilcoxon": "Wilcoxon",
    "sign": "Sign",
    "nemenyi": "Nemenyi",
    "bonferroni_dunn": "Bonferroni-Dunn",
    "holm": "Holm",
    "hommel": "Hommel",
}
# What users call the tests that a conclusion can rest on, and their names in a comparison's `pairs`.
POST_HOC = {
    "nemenyi": "nemenyi",
    "bonferroni-dunn": "bonferroni_dunn",
    "holm": "holm",
    "wilcoxon-holm": "wilcoxon",
}
DIAGRAMS = (*POST_HOC, "simplex")
SMALLEST_SHOWN_P = 1e-4


def p_text(p: float, alpha: float) -> str:
    """A p-value with enough digits to show on which side of alpha it lies, and never as 0."""
    floor = min(SMALLEST_SHOWN_P, alpha)
    if p < floor:
        return f"< {floor:g}"
    for digits in range(2, 17):
        text = f"{p:.{digits}g}"
        if float(text) != alpha and (float(text) < alpha) == (p < alpha):
            return text
    return f"{p:g}"


def p_statement(p: float, alpha: float) -> str:
    text = p_text(p, alpha)
    return f"p {text}" if text.startswith("<") else f"p = {text}"
