"""Runs in the worker and beside student code, so it must never import `helpers`."""
