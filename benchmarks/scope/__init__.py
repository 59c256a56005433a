"""Train and score the model that places files. See `cases.py` for the input format."""
