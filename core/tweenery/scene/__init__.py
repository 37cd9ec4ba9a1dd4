"""The immutable data that a project is made of."""
