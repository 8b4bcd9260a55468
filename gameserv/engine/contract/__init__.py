"""What a game's author writes against."""
