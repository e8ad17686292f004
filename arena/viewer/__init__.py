"""`arena view`: the site, served live from runs that may still be playing, with search and comparisons."""
