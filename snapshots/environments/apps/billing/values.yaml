greeting: Hello from billing
