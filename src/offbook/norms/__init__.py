"""Plan Networks: what players normally do."""
