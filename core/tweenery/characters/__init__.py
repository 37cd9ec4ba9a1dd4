"""What a group of joints amounts to: its bind pose, its two sides, its limbs, and another's motion on it."""
