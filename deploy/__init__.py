"""Files for installing healer, and the source of its alerts and its dashboard."""
