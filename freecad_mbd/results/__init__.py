"""What a run gives: channels, events, summaries, files and figures."""
