"""Six-axis devices. They know nothing of the scene: they emit events."""
