"""The default aligner: an HMM whose two directions are trained to agree."""
