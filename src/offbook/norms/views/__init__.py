"""Pictures and pages of the norms. Drawing needs the `report` extra; playing needs none of it."""
