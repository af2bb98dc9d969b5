"""What there is to draw from, and for whom: kinds, banks, the syllabus and rosters."""
