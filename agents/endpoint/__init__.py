"""An OpenAI-compatible address on loopback, through which any framework plays on the meter."""
