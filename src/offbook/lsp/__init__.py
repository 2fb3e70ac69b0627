"""The language server: mistakes as they are typed, and the names in a story's files."""
