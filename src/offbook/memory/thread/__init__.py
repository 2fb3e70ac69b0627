"""What the paper lacks (§9.3): words bound to things, speech acts, structure and a ranking."""
