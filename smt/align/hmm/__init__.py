"""The default aligner: an HMM whose two directions are trained to agree.

agreement.py                    the passes of EM, and what they count
posteriors.py                   the E step, from ratios.py and one of the two models of position:
forward_backward.py, jumps.py   the HMM
diagonal.py                     the fixed prior of the early passes
estimate.py, cognates.py        the M step, with all the smoothing
model.py                        what is learned and saved
"""
