"""Reading and writing files. Each format imports its library only when it is used."""
