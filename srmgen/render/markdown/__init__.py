"""srmgen's Markdown dialect: parsing it, and composing it."""
