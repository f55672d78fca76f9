"""The HTML templates."""
