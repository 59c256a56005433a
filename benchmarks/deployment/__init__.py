"""The real server, in a process of its own, against the stand-in GitHub."""
