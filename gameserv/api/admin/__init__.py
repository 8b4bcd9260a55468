"""What an operator may see of any room, and the routes behind `admin.key`."""
