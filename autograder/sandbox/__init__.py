"""Runs student code in confined processes."""
