"""Bela's level `expert`: it guesses the hidden cards and plays each guess out."""
