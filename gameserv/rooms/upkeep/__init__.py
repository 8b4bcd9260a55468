"""Keeping memory and the store within bounds."""
