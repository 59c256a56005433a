"""Read a period's history, from a local clone or from GitHub."""
