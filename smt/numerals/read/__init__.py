"""Reading: chart.py finds what a phrase could mean, and the speller judges each meaning."""
