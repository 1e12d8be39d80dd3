"""What the tools share that is not a widget: the current study, recordings, macros, the solver."""
