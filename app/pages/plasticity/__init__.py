"""The Plasticity page: the rules of rate neurons, live."""
