"""Cardsity: a party game in which a czar judges answers to a prompt."""
