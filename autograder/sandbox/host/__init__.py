"""The trusted side: starts the worker, and supervises its children."""
