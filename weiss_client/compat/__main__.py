"""Prints a folder for PYTHONPATH, with which ``import weiss_sim`` gives this package."""

from pathlib import Path

print(Path(__file__).with_name("_path"))
