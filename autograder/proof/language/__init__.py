"""From the text of a step to what it claims."""
