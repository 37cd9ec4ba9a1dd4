"""A view of the scene, and the handles that are painted over it."""
