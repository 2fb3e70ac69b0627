"""Game characters who understand typed text and behave as real players did."""
