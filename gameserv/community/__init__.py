"""What spans rooms, with one folder for each feature. Rooms know none of them."""
