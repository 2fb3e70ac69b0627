"""Bundled stories."""
