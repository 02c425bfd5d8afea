"""SVG rendering that needs no matplotlib: the palette, the picture type and trees."""
