"""The objects that a study saves. Their properties, and the path of the module `proxy`, are file format."""
