"""What a policy sees and answers. The environments and the bots that play a network share this code."""
