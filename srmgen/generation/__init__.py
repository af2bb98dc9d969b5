"""Planning papers, and drawing their problems."""
