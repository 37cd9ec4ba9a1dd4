"""Making meshes."""
