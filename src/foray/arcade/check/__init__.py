"""The checker: it holds a blob to every obligation of the contract that registration lets pass."""
