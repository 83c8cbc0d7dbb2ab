"""What ImGui draws. The panels only show a session and hand on what the user does."""
