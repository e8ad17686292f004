"""A loopback address for OpenAI's and Anthropic's APIs, at which requests are logged and budgeted."""
