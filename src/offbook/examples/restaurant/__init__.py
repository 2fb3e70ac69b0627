"""The restaurant of the papers, with simulated players."""
