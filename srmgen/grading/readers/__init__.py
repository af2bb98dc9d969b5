"""Text sheets, class sheets and LMS exports, read into submissions."""
