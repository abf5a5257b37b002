"""The pages that a static site and a contest's server share: what each shows, its template and its style."""
