"""`srmgen check`: verification of kinds and banks over many draws."""
