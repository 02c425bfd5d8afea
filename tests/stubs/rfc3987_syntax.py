"""Hides jsonschema's optional IRI validator, whose import costs each nbgrader or JupyterLab process seconds."""

raise ImportError
