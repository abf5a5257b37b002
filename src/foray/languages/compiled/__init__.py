"""The typed Python of the SDK's library."""
