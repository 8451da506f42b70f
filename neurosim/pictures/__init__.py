"""What a picture shows, worked out as plain data. Only drawn/ needs matplotlib."""
