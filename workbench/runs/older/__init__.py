"""The formats of earlier releases. Each is converted here as it is opened, so no other package knows of them."""
