"""Tables, written-out tests, the Word export and the Indonesian wording."""
