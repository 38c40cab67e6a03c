"""Getting connected: the manifest, the secrets, the hosts, and checks of them all."""
