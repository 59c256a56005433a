"""Words and figures that the period's tables and its HTML report share."""

from datetime import date

LABELS = {
    "service": "Logic",
    "test": "Tests",
    "ui_component": "Interface",
    "api_route": "API",
    "database": "Database",
    "documentation": "Documentation",
    "build_config": "Build and config",
    "styling": "Styling",
    "other": "Other",
    "feature": "Features",
    "bug_fix": "Bug fixes",
    "refactor": "Refactoring",
    "performance": "Performance",
    "maintenance": "Maintenance",
    "style": "Code style",
    "build": "Build and CI",
    "uncategorized": "Uncategorized",
    "user_facing": "User-facing",
    "internal": "Internal",
    "infrastructure": "Infrastructure",
    "mixed": "Mixed",
}


def number(value: float) -> str:
    return f"{value:,}"


def compact(value: float) -> str:
    """For an axis: 1.5k, 2M."""
    for size, letter in ((1_000_000, "M"), (1000, "k")):
        if value >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def percent(value: float) -> str:
    return "<1%" if 0 < value < 1 else f"{value:.0f}%"


def duration(days: float | None) -> str:
    if days is None:
        return "–"
    if days >= 1:
        return f"{days:,.1f} days"
    return f"{days * 24:.0f} h" if days * 24 >= 1 else "<1 h"


def day_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
