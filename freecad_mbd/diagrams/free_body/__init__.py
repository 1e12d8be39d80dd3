"""The free-body diagram of a body or a group."""
