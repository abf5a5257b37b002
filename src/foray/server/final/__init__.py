"""The end of a contest: the final, the knockout, the marks, the copies and the export."""
