"""The Associator page's pairs, and what follows from them."""
