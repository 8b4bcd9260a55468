"""The level `search`: Monte Carlo tree search over any game's rules."""
