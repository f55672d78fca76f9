"""Circuits built to order, each with its certificate."""
