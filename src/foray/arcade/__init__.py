"""The Xaya Arcade: judging, refereeing, checking and building rules blobs."""
