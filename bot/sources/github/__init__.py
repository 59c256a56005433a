"""Read a pull request from GitHub: `state` says what it is now, and `reader` makes a Change of it."""
