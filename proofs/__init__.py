"""The statements of two papers, each in its own package. ``pytest proofs/`` certifies them."""
