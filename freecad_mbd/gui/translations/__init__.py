"""Translations of the workbench, as Qt Linguist files."""
