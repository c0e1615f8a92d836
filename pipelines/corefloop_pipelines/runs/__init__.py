"""What a run keeps: its plan, the record of its sessions, and its labelled set."""
