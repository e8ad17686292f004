"""What the front knows of each built-in world."""
