"""How to predict: the networks, their tokenizers, the sampler and the shipped weights."""
