"""Go for two players, for two teams, or for a crowd that votes."""
