"""Damaging valid files, and judging how their readers take it. scripts/fuzz.py runs it longer."""
