"""Training and scoring of the code pattern model."""
