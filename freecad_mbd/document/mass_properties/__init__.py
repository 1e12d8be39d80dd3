"""What a part is made of: its closed volumes, their moments, and where they overlap."""
