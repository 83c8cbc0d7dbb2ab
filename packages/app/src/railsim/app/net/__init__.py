"""What the server and the client share: messages, the QUIC channel, and how runs are compared."""
