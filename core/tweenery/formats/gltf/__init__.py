"""glTF 2.0, as JSON or as GLB."""
