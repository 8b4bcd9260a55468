"""What the operator does: bans, reports, announcements and closing rooms."""
