"""Playing what examples taught. `offbook.rules.teach` builds it."""
