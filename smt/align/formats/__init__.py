"""Links and word tables as other tools write and read them."""
