"""Getting connected: the manifest, the secrets, serving, and checks of them all."""
