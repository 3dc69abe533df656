"""What lets a corpus of any size be learned in bounded memory."""
