"""How hard a test tries. `make soak` runs the same tests at full size."""

import os

SOAK = os.environ.get("SOAK") == "1"


def sized(usual, soak):
    return soak if SOAK else usual


def tell(figures):
    """A soak is run for its figures too."""
    if SOAK:
        print(f"\n    {figures}", flush=True)
