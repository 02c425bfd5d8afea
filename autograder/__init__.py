"""The `xigua` command. Kept free of imports: the process that runs student code loads this package."""

__version__ = "0.2.0"
