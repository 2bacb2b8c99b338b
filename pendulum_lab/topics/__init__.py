"""What a later lesson needs and should not have to show."""
