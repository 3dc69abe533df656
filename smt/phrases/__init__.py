"""From linked sentences to a table of phrase pairs and their scores."""
