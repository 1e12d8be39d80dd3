"""Experiments: many runs of one mechanism.

An experiment is a sweep, an optimisation or a synthesis. Its Plan says what to do, and its Outcome holds the
runs. A study is something else: the object in a document that holds a mechanism's loads and settings.
"""
