"""The command line: parse a request, call the API, show the result."""
