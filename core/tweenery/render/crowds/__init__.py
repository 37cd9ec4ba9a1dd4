"""Which agents of a frame's crowds a picture shows, how finely and in what poses, for any renderer."""
