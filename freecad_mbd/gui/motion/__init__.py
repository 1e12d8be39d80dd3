"""The Motion dock, which puts the tools together."""
