from hypothesis import HealthCheck, settings


def seeded(examples):
    """Hypothesis settings that give the same run every time, however slow the box."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
