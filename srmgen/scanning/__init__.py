"""Page images in, a class sheet out."""
