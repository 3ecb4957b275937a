"""The course as files: copy it, link to it, run it, export it."""
