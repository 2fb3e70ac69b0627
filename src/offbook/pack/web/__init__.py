"""A story as static files: the same engine on Pyodide, a page, and a module for other games."""
