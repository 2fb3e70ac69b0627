"""Reading and writing log files."""
