"""An identity across rooms and devices, with its seats and past matches."""
