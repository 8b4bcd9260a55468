"""People: an optional identity across devices, with ratings and alerts."""
