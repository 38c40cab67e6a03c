# The volume is named after this, so renaming the folder does not leave the store behind.
name: bear-test

services:
  bot:
    build: .
    # The tokens and other settings. Git and the image both leave this file out.
    env_file: .env
    volumes:
      - store:/data
    restart: unless-stopped

volumes:
  store:
