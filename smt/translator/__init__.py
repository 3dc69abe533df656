"""Text in, text out: the translator that joins the aligner, the phrases and the decoder."""
