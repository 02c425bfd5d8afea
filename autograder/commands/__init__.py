"""One function for each command. Front ends call these and nothing below them."""
