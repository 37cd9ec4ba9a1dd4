"""A crowd at one time: where its agents are, what they play, and the poses that they share."""
