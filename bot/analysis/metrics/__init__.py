"""What was done in a period, and by whom."""
