"""Files in, the same files out: a document gives its segments, and takes their translations."""
