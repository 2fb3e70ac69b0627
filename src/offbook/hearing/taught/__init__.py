"""Playing what examples taught. `offbook.hearing.teach` builds it."""
