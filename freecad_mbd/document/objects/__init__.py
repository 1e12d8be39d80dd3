"""The objects that a study saves in a document. Their properties, and the path of `proxy`, are file format."""
