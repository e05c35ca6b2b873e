"""Words for the codes that `modeling` returns."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

TRENDS = {"U": _("↑ up"), "I": _("→ level"), "D": _("↓ down")}
TERMS = {
    "intercept": _("Intercept"),
    "choices": _("Choices"),
    "universities": _("Universities"),
    "private_universities": _("Private universities"),
    "kinds": _("Kinds of university"),
    "general_universities": _("General universities"),
    "colleges": _("Colleges"),
    "domains": _("Domains"),
    "subdomains": _("Subdomains"),
    "private_share": _("Share of private choices"),
    "university_entropy": _("Diversity of universities"),
    "college_entropy": _("Diversity of colleges"),
    "domain_entropy": _("Diversity of domains"),
    "subdomain_entropy": _("Diversity of subdomains"),
    "city_entropy": _("Diversity of cities"),
    "own_choices": _("Choices here"),
    "own_share": _("Share of choices here"),
    "own_colleges": _("Colleges here"),
    "own_domains": _("Domains here"),
    "own_subdomains": _("Subdomains here"),
    "own_college_entropy": _("Diversity of colleges here"),
    "own_domain_entropy": _("Diversity of domains here"),
    "own_subdomain_entropy": _("Diversity of subdomains here"),
    "none": _("Nothing"),
    "scaling": _("Scaling"),
    "pca": _("PCA"),
    "AC": _("Accepted"),
    "EN": _("Enrolled"),
    "A": _("A: across universities"),
    "B": _("B: within ours"),
    "C": _("C: both"),
    "accuracy": _("accuracy"),
    "sensitivity": _("sensitivity"),
    "too_few": _("Fewer than five in a class"),
    "auc": _("AUC too low"),
    "hosmer_lemeshow": _("Poor fit (Hosmer-Lemeshow)"),
}


def term(code: str) -> str:
    kind, _colon, name = code.partition(":")
    if name:
        patterns = {
            "count": gettext("Choices in %(name)s"),
            "share": gettext("Share in %(name)s"),
            "location": gettext("From %(name)s"),
            "component": gettext("Component %(name)s"),
        }
        return patterns[kind] % {"name": name}
    matrix, _dash, measure = code.partition("-")
    return f"{matrix} {TERMS[measure]}" if measure else str(TERMS[code])
