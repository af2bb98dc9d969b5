"""Word files: layouts and the writer produce the XML of docs/word.md, which becomes WordprocessingML."""
