"""What every part stands on: arrays, kernels, hash tables, saved models, workers and messages."""
