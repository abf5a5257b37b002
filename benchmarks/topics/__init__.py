"""One module a topic. Each has `measure(folder)`, which is given a scratch folder and yields Rows."""
