"""What people do. Typed commands come in and typed notices go out: no Slack, and no prose."""
