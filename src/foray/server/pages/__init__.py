"""All that the server shows and takes over HTTP."""
