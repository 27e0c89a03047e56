"""Rules about text that every engine shares: folding, matching, and what is never posted."""
